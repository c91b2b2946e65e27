package io.bdrproxy.it.benchmark;

/** How much of its drain rate a link keeps with a plugin. Three targets of one source take turns at the same backlog. */
final class PluginDrain {
}
