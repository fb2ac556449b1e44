package compiling;

import java.io.IOException;
import java.util.concurrent.TimeoutException;

public class CheckedExceptions {
    private boolean open;

    public CheckedExceptions(int port) throws IOException {
        if (port < 0) {
            throw new IOException("port");
        }
    }

    public void open() throws TimeoutException, InterruptedException {
        if (open) {
            throw new TimeoutException();
        }
        open = true;
    }

    public boolean isOpen() throws Exception {
        return open;
    }

    public static int anything(int code) throws Throwable {
        if (code == 1) {
            throw new Throwable();
        }
        return code;
    }
}
