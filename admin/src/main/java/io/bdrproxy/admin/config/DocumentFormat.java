package io.bdrproxy.admin.config;

import static java.util.Objects.requireNonNull;

import io.bdrproxy.cluster.election.ClusterDocument;
import io.bdrproxy.cluster.election.Roster;
import io.bdrproxy.cluster.service.Address;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;

/** The cluster document in YAML, and so in JSON too, read by the rules of the settings file. */
final class DocumentFormat implements ClusterDocument.Format {
    static final Path NAME = Path.of("the cluster document");
    private static final int MOST_SERVERS = 32;
    private static final int MOST_WEIGHT = 999_999_999;
    private static final Duration DEFAULT_DELAY = Duration.ofSeconds(10);

    private record Edit(int start, int end, String text) {}

    @Override
    public ClusterDocument read(String text) {
        try {
            Map<String, Roster> sites = new HashMap<>();
            Map<Address, String> addresses = new HashMap<>();
            for (Map.Entry<String, Value> site : sites(text).entrySet()) {
                sites.put(site.getKey(), roster(site.getValue(), addresses));
            }
            return new ClusterDocument(Map.copyOf(sites));
        } catch (SettingsException invalid) {
            throw new IllegalArgumentException(invalid.getMessage(), invalid);
        }
    }

    private static Map<String, Value> sites(String text) throws SettingsException {
        // JSON may be laid out with tabs, which the parser refuses. No name or value here holds one.
        boolean json = text.stripLeading().startsWith("{");
        Node root = YamlFile.parse(NAME, json ? text.replace('\t', ' ') : text, "sites");
        return new Section(new Source(NAME, Map.of()), Keys.DOCUMENT, root)
                .required("sites")
                .named("east: {servers: ...}");
    }

    private static Map<String, Value> servers(Value site) throws SettingsException {
        Value list = site.section().required("servers");
        Map<String, Value> servers = list.named("e1: {address: 10.0.1.1:3306}");
        if (servers.size() > MOST_SERVERS) {
            throw list.error("has more than " + MOST_SERVERS + " servers");
        }
        return servers;
    }

    private static Roster roster(Value site, Map<Address, String> addresses) throws SettingsException {
        List<Roster.Member> members = new ArrayList<>();
        for (Map.Entry<String, Value> entry : servers(site).entrySet()) {
            Section server = entry.getValue().section();
            var member = new Roster.Member(
                    entry.getKey(),
                    server.required("address").address(OptionalInt.of(SettingsReader.MYSQL_PORT), "10.0.1.1:3306"),
                    server.get("master_weight", weight -> weight.number(0, MOST_WEIGHT), 0),
                    server.get(
                            "switchover_delay",
                            delay -> delay.duration(Duration.ZERO, Duration.ofDays(1)),
                            DEFAULT_DELAY),
                    server.get("master", Value::flag, false));
            String twin = addresses.put(canonical(member.address()), member.name());
            if (twin != null) {
                throw server.required("address").error("is that of " + twin + " too; list each server once");
            }
            Optional<Roster.Member> rival = new Roster(members).flagged();
            if (member.flagged() && rival.isPresent()) {
                throw server.required("master")
                        .error("is true, as it is for " + rival.get().name() + "; a site cannot have two masters");
            }
            members.add(member);
        }
        return new Roster(List.copyOf(members));
    }

    private static Address canonical(Address address) {
        return address.literal()
                .map(Address::of)
                .orElseGet(() ->
                        new Address(address.host().toLowerCase(Locale.ROOT).replaceFirst("\\.$", ""), address.port()));
    }

    /** It edits the text in place, so that comments and layout stay. */
    @Override
    public String withMaster(String stored, String site, String master) {
        String text = stored.replaceFirst("\\A\uFEFF", "");
        List<Edit> edits = new ArrayList<>();
        try {
            for (Map.Entry<String, Value> server :
                    servers(requireNonNull(sites(text).get(site))).entrySet()) {
                boolean wanted = server.getKey().equals(master);
                Optional<Value> flag = server.getValue().section().optional("master");
                if (flag.isPresent() && flag.get().flag() != wanted) {
                    Node value = flag.get().entry().getValueNode();
                    edits.add(new Edit(at(text, value.getStartMark()), end(text, value), Boolean.toString(wanted)));
                } else if (flag.isEmpty() && wanted) {
                    edits.add(addition(
                            text, (MappingNode) server.getValue().entry().getValueNode()));
                }
            }
        } catch (SettingsException invalid) {
            throw new IllegalArgumentException(invalid.getMessage(), invalid);
        }
        var edited = new StringBuilder(text);
        edits.reversed().forEach(edit -> edited.replace(edit.start(), edit.end(), edit.text()));
        return stored.substring(0, stored.length() - text.length()) + edited;
    }

    private static Edit addition(String text, MappingNode server) {
        NodeTuple last = server.getValue().getLast();
        boolean quoted = ((ScalarNode) last.getKeyNode()).getScalarStyle() == ScalarStyle.DOUBLE_QUOTED;
        String flag = quoted ? "\"master\": true" : "master: true";
        int end = end(text, last.getValueNode());
        if (server.getFlowStyle() == FlowStyle.FLOW) {
            return new Edit(end, end, ", " + flag);
        }
        while (end < text.length() && text.charAt(end) != '\r' && text.charAt(end) != '\n') {
            end++;
        }
        String indent = " ".repeat(server.getStartMark().orElseThrow().getColumn());
        return new Edit(end, end, (text.contains("\r\n") ? "\r\n" : "\n") + indent + flag);
    }

    /** A block scalar's mark is past its line end. */
    private static int end(String text, Node value) {
        return text.substring(0, at(text, value.getEndMark())).stripTrailing().length();
    }

    private static int at(String text, Optional<Mark> mark) {
        return text.offsetByCodePoints(0, mark.orElseThrow().getIndex());
    }
}
