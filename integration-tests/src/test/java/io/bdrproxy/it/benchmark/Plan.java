package io.bdrproxy.it.benchmark;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** How long and how often to measure, and which loads. */
record Plan(Duration sample, int rounds, int statements, double size, String only, boolean accounts) {
    List<Load> chosen(List<Load> loads) {
        return loads.stream().filter(load -> chooses(load.name())).toList();
    }

    boolean chooses(String name) {
        return Stream.of(only.split("\\|", -1)).anyMatch(name::contains);
    }
}
