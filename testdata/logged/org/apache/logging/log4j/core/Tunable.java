package org.apache.logging.log4j.core;

/** Stands for a class of the back end. */
public interface Tunable {
    void mute();
}
