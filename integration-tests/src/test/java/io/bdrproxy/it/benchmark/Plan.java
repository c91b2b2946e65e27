package io.bdrproxy.it.benchmark;

import java.time.Duration;
import java.util.List;

/** How long and how often to measure, and which loads. */
record Plan(Duration sample, int rounds, int statements, String only, boolean accounts) {
    List<Load> chosen(List<Load> loads) {
        return loads.stream().filter(load -> load.name().contains(only)).toList();
    }
}
