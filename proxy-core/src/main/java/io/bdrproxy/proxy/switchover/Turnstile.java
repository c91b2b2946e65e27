package io.bdrproxy.proxy.switchover;

import java.util.ArrayDeque;
import java.util.Deque;

/** Lets a few logins through at a time, so that a thousand sessions do not storm a new master. */
final class Turnstile {
    private final Deque<Runnable> waiting = new ArrayDeque<>();
    private int free;

    Turnstile(int places) {
        this.free = places;
    }

    /** Runs the step, on any thread, once it has a place, which it must later give up. */
    void enter(boolean urgent, Runnable step) {
        synchronized (this) {
            if (free == 0) {
                if (urgent) {
                    waiting.addFirst(step);
                } else {
                    waiting.addLast(step);
                }
                return;
            }
            free--;
        }
        step.run();
    }

    void leave() {
        Runnable next;
        synchronized (this) {
            next = waiting.poll();
            if (next == null) {
                free++;
                return;
            }
        }
        next.run();
    }
}
