<?xml version="1.0" encoding="UTF-8"?>
<suitesmith-report version="1" suitesmith="0.1.0" java="17.0.15" z3="4.8.12" seed="0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="report.xsd">
  <class name="shapes.Limits" status="written" file="src/test/java/shapes/LimitsGeneratedTest.java" source-file="shapes/Limits.java" tests="2" branches="0" branches-covered="0" mutants="1" mutants-killed="1" rounds="2" paths="5843" seconds="3.027">
    <criterion name="branch" covered="0" infeasible="0" open="0"/>
    <criterion name="exit" covered="2" infeasible="0" open="0"/>
    <criterion name="mutation" covered="1" infeasible="0" open="0"/>
    <test number="0" name="constructorReturnsLimits" call="new Limits()">@Test&#10;void constructorReturnsLimits() {&#10;    assertNotNull(new Limits());&#10;}</test>
    <test number="1" name="sideReturns100" call="Limits.side()">@Test&#10;void sideReturns100() {&#10;    assertEquals(100, Limits.side());&#10;}</test>
    <line number="3" reached="true" tests="0"/>
    <line number="5" reached="true" tests="1"/>
  </class>
  <class name="shapes.Square" status="written" file="src/test/java/shapes/SquareGeneratedTest.java" source-file="shapes/Square.java" tests="6" branches="4" branches-covered="4" mutants="7" mutants-killed="6" rounds="3" paths="9946" seconds="0.201">
    <criterion name="branch" covered="4" infeasible="0" open="0"/>
    <criterion name="exit" covered="4" infeasible="0" open="0"/>
    <criterion name="mutation" covered="6" infeasible="0" open="1"/>
    <test number="0" name="constructorReturnsSquare" call="new Square()">@Test&#10;void constructorReturnsSquare() {&#10;    assertNotNull(new Square());&#10;}</test>
    <test number="1" name="isLargeReturnsTrue" call="Square.isLarge(int)">@Test&#10;void isLargeReturnsTrue() {&#10;    assertTrue(Square.isLarge(101));&#10;}</test>
    <test number="2" name="isLargeReturnsFalse" call="Square.isLarge(int)">@Test&#10;void isLargeReturnsFalse() {&#10;    assertFalse(Square.isLarge(100));&#10;}</test>
    <test number="3" name="cornerConstructorReturnsCorner" call="new Corner()">@Test&#10;void cornerConstructorReturnsCorner() {&#10;    assertNotNull(new Square.Corner());&#10;}</test>
    <test number="4" name="cornerClampReturns90" call="Corner.clamp(int)">@Test&#10;void cornerClampReturns90() {&#10;    assertEquals(90, Square.Corner.clamp(91));&#10;}</test>
    <test number="5" name="cornerClampReturns1" call="Corner.clamp(int)">@Test&#10;void cornerClampReturns1() {&#10;    assertEquals(1, Square.Corner.clamp(1));&#10;}</test>
    <line number="3" reached="true" tests="0"/>
    <line number="5" reached="true" tests="1 2"/>
    <line number="8" reached="true" tests="3"/>
    <line number="10" reached="true" tests="4 5"/>
  </class>
  <class name="shapes.round.Circle" status="written" file="src/test/java/shapes/round/CircleGeneratedTest.java" source-file="shapes/round/Circle.java" tests="4" branches="2" branches-covered="2" mutants="0" mutants-killed="0" rounds="1" paths="280" seconds="0.184">
    <criterion name="branch" covered="2" infeasible="0" open="0"/>
    <criterion name="boundary" covered="0" infeasible="0" open="0"/>
    <test number="0" name="constructorReturnsCircle" call="new Circle()">@Test&#10;void constructorReturnsCircle() {&#10;    assertNotNull(new Circle());&#10;}</test>
    <test number="1" name="isPointReturnsTrueWhenRadiusIsZero" call="Circle.isPoint(int)">@Test&#10;void isPointReturnsTrueWhenRadiusIsZero() {&#10;    assertTrue(Circle.isPoint(0));&#10;}</test>
    <test number="2" name="isPointReturnsFalse" call="Circle.isPoint(int)">@Test&#10;void isPointReturnsFalse() {&#10;    assertFalse(Circle.isPoint(1));&#10;}</test>
    <test number="3" name="diameterReturns2" call="Circle.diameter(int)">@Test&#10;void diameterReturns2() {&#10;    assertEquals(2, Circle.diameter(1));&#10;}</test>
    <line number="3" reached="true" tests="0"/>
    <line number="5" reached="true" tests="1 2"/>
    <line number="9" reached="true" tests="3"/>
  </class>
  <class name="text.Limits" status="written" file="src/test/java/text/LimitsGeneratedTest.java" source-file="text/Limits.java" tests="3" branches="2" branches-covered="2" mutants="4" mutants-killed="4" rounds="2" paths="3950" seconds="0.182">
    <criterion name="branch" covered="2" infeasible="0" open="0"/>
    <criterion name="exit" covered="2" infeasible="0" open="0"/>
    <criterion name="mutation" covered="4" infeasible="0" open="0"/>
    <test number="0" name="constructorReturnsLimits" call="new Limits()">@Test&#10;public void constructorReturnsLimits() {&#10;    assertNotNull(new Limits());&#10;}</test>
    <test number="1" name="fitsReturnsTrueWhenLengthIsAtMost80" call="Limits.fits(int)">@Test&#10;public void fitsReturnsTrueWhenLengthIsAtMost80() {&#10;    assertTrue(Limits.fits(80));&#10;}</test>
    <test number="2" name="fitsReturnsFalseWhenLengthExceeds80" call="Limits.fits(int)">@Test&#10;public void fitsReturnsFalseWhenLengthExceeds80() {&#10;    assertFalse(Limits.fits(81));&#10;}</test>
    <line number="3" reached="true" tests="0"/>
    <line number="5" reached="true" tests="1 2"/>
  </class>
</suitesmith-report>
