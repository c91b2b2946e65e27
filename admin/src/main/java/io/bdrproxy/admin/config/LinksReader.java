package io.bdrproxy.admin.config;

import io.bdrproxy.cluster.service.BackendSettings;
import io.bdrproxy.replicator.LinkSettings;
import io.bdrproxy.replicator.TableFilter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads {@code links} and {@code scratch}. */
final class LinksReader {
    private static final Pattern READ_FROM = Pattern.compile("(?i)any|replica");
    private static final Pattern DDL = Pattern.compile("(?i)stamped|all");

    private LinksReader() {}

    static List<LinkSettings> links(Section root, String site, BackendSettings backend, boolean hasConsul)
            throws SettingsException {
        List<LinkSettings> links = new ArrayList<>();
        for (Value item : root.get(
                "links",
                value -> value.items("[{site: west, address: db.west.example, user: bdr}]"),
                List.<Value>of())) {
            Section entry = item.section();
            LinkSettings link = link(entry, hasConsul);
            if (link.site().equalsIgnoreCase(site)) {
                throw entry.required("site")
                        .error("is this site's own name; a link names the other site, whose changes it brings here");
            }
            if (link.source().address().equals(backend.address())) {
                throw entry.required("address")
                        .error("is the same as backend.address; a link reads the other site's server");
            }
            for (LinkSettings earlier : links) {
                if (earlier.site().equalsIgnoreCase(link.site())) {
                    throw entry.required("site").error("is the same as in an earlier entry; list each site once");
                }
                if (earlier.source().address().equals(link.source().address())) {
                    throw entry.required("address")
                            .error("is the same as in an earlier entry; each site has a server of its own");
                }
            }
            links.add(link);
        }
        return List.copyOf(links);
    }

    private static LinkSettings link(Section entry, boolean hasConsul) throws SettingsException {

        List<String> include = entry.get("include", LinksReader::patterns, List.of());
        if (include.isEmpty() && entry.optional("include").isPresent()) {
            throw entry.required("include").error("is empty; leave it out to carry every table");
        }
        return new LinkSettings(
                SettingsReader.site(entry),
                SettingsReader.backend(entry, SettingsReader.site(entry), hasConsul),
                entry.get("read_from", value -> chooses(value, READ_FROM, "any or replica", "replica"), false),
                TableFilter.of(include, entry.get("exclude", LinksReader::patterns, List.of())),
                TableFilter.only(entry.get("last_writer_wins", LinksReader::patterns, List.of())),
                entry.get("ddl", value -> chooses(value, DDL, "stamped or all", "all"), false),
                entry.get("plugins", PluginsReader::plugins, List.of()));
    }

    private static boolean chooses(Value value, Pattern choices, String expected, String choice)
            throws SettingsException {
        return value.matching(choices, expected).group().equalsIgnoreCase(choice);
    }

    private static List<String> patterns(Value value) throws SettingsException {
        List<String> patterns = new ArrayList<>();
        for (Value item : value.items("[shop, crm.customers]")) {
            String pattern = item.text();
            try {
                TableFilter.only(List.of(pattern));
            } catch (IllegalArgumentException quotesTheValue) {
                throw item.error("must hold patterns such as shop, shop.orders or shop.tmp_*, one for each item; put a"
                        + " name that holds a dot, a space, a comma or % in backticks");
            }
            patterns.add(pattern);
        }
        return patterns;
    }

    /** It is tried now, and not by the first large transaction. */
    static Path scratch(Section root, List<LinkSettings> links) throws SettingsException {
        Optional<Value> given = root.optional("scratch");
        if (given.isPresent()) {
            Path directory = given.get().file();
            if (!isUsable(directory)) {
                throw given.get().error("cannot be used: " + directory + " is not a directory that can be written to");
            }
            return directory;
        }
        Path temporary = Path.of(System.getProperty("java.io.tmpdir"));
        if (!links.isEmpty() && !isUsable(temporary)) {
            throw root.required("links")
                    .error("need a directory for their scratch files, and " + temporary
                            + " cannot be written to; name one with scratch");
        }
        return temporary;
    }

    private static boolean isUsable(Path directory) {
        return Files.isDirectory(directory) && Files.isWritable(directory);
    }
}
