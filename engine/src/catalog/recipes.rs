//! How a person makes those of the JDK's types that the general rule would build badly or not at all,
//! and those that stand in for an interface. Everything here exists in Java 8.

/// Each class with the members that make a value: `name(parameters` for methods and constructors,
/// and a bare name for fields. Earlier ones are preferred.
#[rustfmt::skip]
pub const PRODUCERS: &[(&str, &[&str])] = &[
    ("java/util/Arrays", &["asList([Ljava/lang/Object;"]),
    ("java/util/ArrayList", &["<init>(", "<init>(Ljava/util/Collection;"]),
    ("java/util/LinkedHashSet", &["<init>(Ljava/util/Collection;"]),
    ("java/util/HashSet", &["<init>("]),
    ("java/util/TreeSet", &["<init>(Ljava/util/Collection;"]),
    ("java/util/LinkedList", &["<init>(Ljava/util/Collection;"]),
    ("java/util/ArrayDeque", &["<init>(Ljava/util/Collection;"]),
    ("java/util/HashMap", &["<init>("]),
    ("java/util/Collections", &[
        "singletonMap(Ljava/lang/Object;Ljava/lang/Object;", "enumeration(Ljava/util/Collection;",
    ]),
    ("java/util/LinkedHashMap", &["<init>("]),
    ("java/util/TreeMap", &["<init>(", "<init>(Ljava/util/Map;"]),
    ("java/util/concurrent/ConcurrentHashMap", &["<init>("]),
    ("java/util/Properties", &["<init>("]),
    ("java/util/AbstractMap$SimpleEntry", &["<init>(Ljava/lang/Object;Ljava/lang/Object;"]),
    ("java/util/List", &["iterator(", "listIterator("]),
    ("java/util/Collection", &["stream("]),
    ("java/util/Optional", &["empty(", "of(Ljava/lang/Object;"]),
    ("java/util/Comparator", &["naturalOrder(", "reverseOrder("]),
    ("java/util/function/Function", &["identity("]),
    ("java/util/function/UnaryOperator", &["identity("]),
    ("java/util/function/Predicate", &["isEqual(Ljava/lang/Object;"]),
    ("java/util/BitSet", &["<init>(", "valueOf([J"]),
    ("java/util/Locale", &["ROOT", "US", "GERMANY", "FRENCH"]),
    ("java/util/Date", &["<init>(J"]),
    ("java/util/GregorianCalendar", &["<init>(III", "<init>(IIIIII"]),
    ("java/lang/Object", &["<init>("]),
    ("java/lang/StringBuilder", &["<init>(", "<init>(Ljava/lang/String;"]),
    ("java/lang/StringBuffer", &["<init>(", "<init>(Ljava/lang/String;"]),
    ("java/lang/RuntimeException", &[
        "<init>(", "<init>(Ljava/lang/String;", "<init>(Ljava/lang/String;Ljava/lang/Throwable;",
    ]),
    ("java/io/IOException", &["<init>(Ljava/lang/String;"]),
    ("java/lang/Error", &["<init>("]),
    ("java/lang/Exception", &["<init>(Ljava/lang/String;"]),
    ("java/io/StringReader", &["<init>(Ljava/lang/String;"]),
    ("java/io/BufferedReader", &["<init>(Ljava/io/Reader;"]),
    ("java/io/StringWriter", &["<init>("]),
    ("java/io/PrintWriter", &["<init>(Ljava/io/Writer;"]),
    ("java/io/ByteArrayInputStream", &["<init>([B"]),
    ("java/io/DataInputStream", &["<init>(Ljava/io/InputStream;"]),
    ("java/io/ByteArrayOutputStream", &["<init>("]),
    ("java/io/DataOutputStream", &["<init>(Ljava/io/OutputStream;"]),
    ("java/io/PrintStream", &["<init>(Ljava/io/OutputStream;"]),
    ("java/io/File", &["<init>(Ljava/lang/String;"]),
    ("java/nio/file/Paths", &["get(Ljava/lang/String;[Ljava/lang/String;"]),
    ("java/net/URI", &["create(Ljava/lang/String;", "toURL("]),
    ("java/net/InetSocketAddress", &[
        "<init>(Ljava/lang/String;I", "createUnresolved(Ljava/lang/String;I", "<init>(I",
    ]),
    ("java/nio/ByteBuffer", &["wrap([B", "allocate(I", "asReadOnlyBuffer("]),
    ("java/nio/CharBuffer", &["wrap([C", "asReadOnlyBuffer("]),
    ("java/nio/charset/StandardCharsets", &["UTF_8", "US_ASCII", "ISO_8859_1", "UTF_16"]),
    ("java/math/BigInteger", &["valueOf(J", "<init>(Ljava/lang/String;"]),
    ("java/math/BigDecimal", &["valueOf(J", "valueOf(JI", "<init>(Ljava/lang/String;"]),
    ("java/text/DecimalFormat", &["<init>("]),
    ("java/time/Duration", &["ofSeconds(J", "ofMillis(J"]),
    ("java/time/Period", &["of(III"]),
    ("java/time/Instant", &["ofEpochMilli(J"]),
    ("java/time/LocalDate", &["of(III", "ofEpochDay(J"]),
    ("java/time/LocalTime", &["of(III"]),
    ("java/time/LocalDateTime", &["of(Ljava/time/LocalDate;Ljava/time/LocalTime;"]),
    ("java/time/YearMonth", &["of(II"]),
    ("java/time/ZoneOffset", &["UTC", "ofHours(I"]),
    ("java/time/OffsetDateTime", &["of(Ljava/time/LocalDateTime;Ljava/time/ZoneOffset;"]),
    ("java/time/ZonedDateTime", &["of(Ljava/time/LocalDateTime;Ljava/time/ZoneId;"]),
    ("java/time/Clock", &["fixed(Ljava/time/Instant;Ljava/time/ZoneId;"]),
    ("java/time/format/DateTimeFormatter", &["ISO_DATE"]),
    ("java/time/temporal/ChronoUnit", &["DAYS", "SECONDS"]),
    ("java/time/temporal/ChronoField", &["YEAR", "HOUR_OF_DAY"]),
    ("javax/xml/parsers/DocumentBuilderFactory", &["newInstance(", "newDocumentBuilder("]),
    ("javax/xml/parsers/DocumentBuilder", &["newDocument("]),
    ("org/w3c/dom/Document", &["createElement(Ljava/lang/String;", "createTextNode(Ljava/lang/String;"]),
    ("java/util/concurrent/Executors", &["newSingleThreadExecutor(", "newSingleThreadScheduledExecutor("]),
    ("java/util/concurrent/CompletableFuture", &["completedFuture(Ljava/lang/Object;", "<init>("]),
    ("java/util/concurrent/CountDownLatch", &["<init>(I"]),
    ("java/util/concurrent/atomic/AtomicInteger", &["<init>(I"]),
    ("java/util/concurrent/atomic/AtomicLong", &["<init>(J"]),
];

/// The methods that fill a value after it is made.
#[rustfmt::skip]
pub const MODIFIERS: &[(&str, &str)] = &[
    ("java/util/Properties", "setProperty(Ljava/lang/String;Ljava/lang/String;"),
    ("java/util/Map", "put(Ljava/lang/Object;Ljava/lang/Object;"),
    ("java/util/Collection", "add(Ljava/lang/Object;"),
    ("java/util/BitSet", "set(I"),
    ("org/w3c/dom/Element", "setAttribute(Ljava/lang/String;Ljava/lang/String;"),
    ("org/w3c/dom/Node", "appendChild(Lorg/w3c/dom/Node;"),
    ("java/util/concurrent/CompletableFuture", "completeExceptionally(Ljava/lang/Throwable;"),
];

/// The methods that draw the contents from what a method under test returns. A stream may be endless.
#[rustfmt::skip]
pub const CONSUMERS: &[(&str, &str)] = &[
    ("java/util/stream/Stream", "toArray("), ("java/util/stream/Stream", "limit(J"),
    ("java/util/stream/IntStream", "toArray("), ("java/util/stream/IntStream", "limit(J"),
    ("java/util/stream/LongStream", "toArray("), ("java/util/stream/LongStream", "limit(J"),
    ("java/util/stream/DoubleStream", "toArray("), ("java/util/stream/DoubleStream", "limit(J"),
    ("java/util/Iterator", "hasNext("), ("java/util/Iterator", "next("),
    ("java/util/Enumeration", "hasMoreElements("), ("java/util/Enumeration", "nextElement("),
    ("java/util/concurrent/Future", "get("),
    ("java/util/concurrent/CompletionStage", "toCompletableFuture("),
];

/// The general rule builds these for a supertype that has no makers of its own.
pub const IMPLEMENTATIONS: &str = "java/awt/Rectangle java/awt/Color \
    javax/crypto/spec/SecretKeySpec javax/crypto/spec/IvParameterSpec \
    javax/xml/transform/stream/StreamSource javax/xml/transform/stream/StreamResult";

/// What a `Class` parameter is offered, besides the class under test and the literals that it names.
pub const CLASS_LITERALS: [&str; 9] = [
    "Ljava/lang/String;",
    "Ljava/lang/Integer;",
    "Ljava/lang/Object;",
    "I",
    "[I",
    "Ljava/util/List;",
    "Ljava/time/DayOfWeek;",
    "Ljava/util/Map$Entry;",
    "Ljava/lang/RuntimeException;",
];
