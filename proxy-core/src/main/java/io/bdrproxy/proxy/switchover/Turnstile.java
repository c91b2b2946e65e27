package io.bdrproxy.proxy.switchover;

import java.util.LinkedHashSet;
import java.util.SequencedSet;

/** Lets a few logins through at a time, so that a thousand sessions do not storm a new master. */
final class Turnstile {
    private final SequencedSet<Runnable> urgent = new LinkedHashSet<>();
    private final SequencedSet<Runnable> patient = new LinkedHashSet<>();
    private int free;

    Turnstile(int places) {
        this.free = places;
    }

    /** Runs the step, on any thread, once it has a place, which it must later give up. */
    void enter(Runnable step) {
        synchronized (this) {
            if (free == 0) {
                patient.add(step);
                return;
            }
            free--;
        }
        step.run();
    }

    /** Puts a step that is still waiting ahead of those that are in no hurry. */
    synchronized void hurry(Runnable step) {
        if (patient.remove(step)) {
            urgent.add(step);
        }
    }

    void leave() {
        Runnable next;
        synchronized (this) {
            if (urgent.isEmpty() && patient.isEmpty()) {
                free++;
                return;
            }
            next = (urgent.isEmpty() ? patient : urgent).removeFirst();
        }
        next.run();
    }
}
