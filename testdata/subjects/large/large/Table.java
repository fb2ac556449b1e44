package large;

import java.util.IdentityHashMap;
import java.util.Map;

/** One of its many methods matters, and that takes the most. */
public final class Table {
    private final Map<Key, Object> items = new IdentityHashMap<>();
    private int misses;

    public Object getA(int fallback) { misses++; return fallback; }
    public Object getB(int fallback) { misses++; return fallback; }
    public Object getC(int fallback) { misses++; return fallback; }
    public Object getD(int fallback) { misses++; return fallback; }
    public Object getE(int fallback) { misses++; return fallback; }
    public Object getF(int fallback) { misses++; return fallback; }
    public Object getG(int fallback) { misses++; return fallback; }
    public Object getH(int fallback) { misses++; return fallback; }
    public Object getI(int fallback) { misses++; return fallback; }
    public Object getJ(int fallback) { misses++; return fallback; }
    public Object getK(int fallback) { misses++; return fallback; }
    public Object getL(int fallback) { misses++; return fallback; }
    public Object getM(int fallback) { misses++; return fallback; }
    public Object getN(int fallback) { misses++; return fallback; }
    public Object getO(int fallback) { misses++; return fallback; }
    public Object getP(int fallback) { misses++; return fallback; }
    public Object getQ(int fallback) { misses++; return fallback; }
    public Object getR(int fallback) { misses++; return fallback; }
    public Object getS(int fallback) { misses++; return fallback; }
    public Object getT(int fallback) { misses++; return fallback; }
    public Object getU(int fallback) { misses++; return fallback; }
    public Object getV(int fallback) { misses++; return fallback; }
    public Object getW(int fallback) { misses++; return fallback; }
    public Object getX(int fallback) { misses++; return fallback; }
    public Object getY(int fallback) { misses++; return fallback; }
    public Object getZ(int fallback) { misses++; return fallback; }

    public void setA(int value) { store(Key.A0, value); }
    public void setB(int value) { store(Key.A0, value); }
    public void setC(int value) { store(Key.A0, value); }
    public void setD(int value) { store(Key.A0, value); }
    public void setE(int value) { store(Key.A0, value); }
    public void setF(int value) { store(Key.A0, value); }
    public void setG(int value) { store(Key.A0, value); }
    public void setH(int value) { store(Key.A0, value); }
    public void setI(int value) { store(Key.A0, value); }
    public void setJ(int value) { store(Key.A0, value); }
    public void setK(int value) { store(Key.A0, value); }
    public void setL(int value) { store(Key.A0, value); }
    public void setM(int value) { store(Key.A0, value); }
    public void setN(int value) { store(Key.A0, value); }
    public void setO(int value) { store(Key.A0, value); }
    public void setP(int value) { store(Key.A0, value); }
    public void setQ(int value) { store(Key.A0, value); }
    public void setR(int value) { store(Key.A0, value); }
    public void setS(int value) { store(Key.A0, value); }
    public void setT(int value) { store(Key.A0, value); }
    public void setU(int value) { store(Key.A0, value); }
    public void setV(int value) { store(Key.A0, value); }
    public void setW(int value) { store(Key.A0, value); }
    public void setX(int value) { store(Key.A0, value); }
    public void setY(int value) { store(Key.A0, value); }
    public void setZ(int value) { store(Key.A0, value); }

    public void store(Key key, Object value) {
        items.put(key, value);
    }

    public Object find(Key key) {
        return items.get(key);
    }
}
