package io.bdrproxy.admin.page;

import static io.bdrproxy.admin.page.Element.tag;
import static java.util.Objects.requireNonNull;

import io.bdrproxy.admin.page.Status.Place;
import io.bdrproxy.cluster.link.LinkState;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The sites as discs on a circle, and an arrow for each link. */
final class SiteMap {
    private static final double DISC = 52;
    private static final double BETWEEN_NEIGHBOURS = 270;
    private static final double MARGIN = DISC + 26;
    private static final double BEND = 52;
    private static final double ARROW = 10;
    private static final int LONGEST_NAME = 13;

    /** With more, the arrows cross where their labels would stand. */
    private static final int MOST_LABELLED_SITES = 3;

    private record Point(double x, double y) {
        Point toward(Point other, double distance) {
            double share = distance / Math.hypot(other.x - x, other.y - y);
            return new Point(x + (other.x - x) * share, y + (other.y - y) * share);
        }

        /** At a right angle to the way from here to the other. */
        Point beside(Point other, double distance) {
            Point ahead = toward(other, distance);
            return new Point(x + (ahead.y - y), y - (ahead.x - x));
        }

        Point halfwayTo(Point other) {
            return new Point((x + other.x) / 2, (y + other.y) / 2);
        }

        @Override
        public String toString() {
            return Figures.coordinate(x) + " " + Figures.coordinate(y);
        }
    }

    private SiteMap() {}

    static Element of(Status status) {
        Map<String, Point> centres = layOut(status.sites());
        Element map = tag("svg", "map")
                .with("viewBox", frame(centres.values()))
                .with("role", "img")
                .with("aria-label", "The sites and their links, which the next panel lists");
        for (Flow flow : status.flows()) {
            map.add(arrow(
                    flow,
                    requireNonNull(centres.get(flow.source())),
                    requireNonNull(centres.get(flow.target())),
                    centres.size() <= MOST_LABELLED_SITES));
        }
        for (Place site : status.sites()) {
            map.add(disc(site, requireNonNull(centres.get(site.name())), site.equals(status.here())));
        }
        return map;
    }

    /** By name, so that every site's page draws the same picture. */
    private static Map<String, Point> layOut(List<Place> sites) {
        List<String> names = sites.stream().map(Place::name).sorted().toList();
        double step = 2 * Math.PI / names.size();
        double radius = names.size() == 1 ? 0 : BETWEEN_NEIGHBOURS / 2 / Math.sin(Math.max(step, Math.PI / 2) / 2);
        radius = Math.max(radius, names.size() == 1 ? 0 : names.size() * DISC / 2);
        double first = names.size() == 2 ? Math.PI : -Math.PI / 2;
        Map<String, Point> centres = new HashMap<>();
        for (String name : names) {
            double angle = first + centres.size() * step;
            centres.put(name, new Point(radius * Math.cos(angle), radius * Math.sin(angle)));
        }
        return centres;
    }

    private static String frame(Collection<Point> centres) {
        double reach = Math.max(
                        BETWEEN_NEIGHBOURS / 2,
                        centres.stream().mapToDouble(Point::x).max().orElse(0))
                + MARGIN;
        double top = centres.stream().mapToDouble(Point::y).min().orElse(0) - MARGIN;
        double bottom = centres.stream().mapToDouble(Point::y).max().orElse(0) + MARGIN;
        return new Point(-reach, top) + " " + new Point(2 * reach, bottom - top);
    }

    private static Element arrow(Flow flow, Point from, Point to, boolean labelled) {
        Point control = from.halfwayTo(to).beside(to, BEND);
        Point start = from.toward(control, DISC + 7);
        Point tip = to.toward(control, DISC + 6);
        Point base = tip.toward(control, ARROW);
        Element arrow = tag("g", "arrow " + flow.state().label())
                .add(
                        tag("title").text(flow.title() + ": " + flow.state().label()),
                        tag("path", "shaft").with("d", "M" + start + "Q" + control + " " + base),
                        tag("path", "head")
                                .with(
                                        "d",
                                        "M" + tip + "L" + base.beside(tip, ARROW / 2) + " "
                                                + base.beside(tip, -ARROW / 2) + "Z"));
        if (labelled) {
            String label = flow.state() == LinkState.RUNNING
                    ? Figures.span(flow.lag())
                    : flow.state().label();
            Point middle = start.halfwayTo(base).halfwayTo(control);
            double width = 16 + 7 * label.length();
            arrow.add(
                    tag("rect")
                            .with("x", middle.x - width / 2)
                            .with("y", middle.y - 11)
                            .with("width", width)
                            .with("height", 22)
                            .with("rx", 11),
                    text("", middle, 4, label));
        }
        return arrow;
    }

    private static Element disc(Place site, Point centre, boolean here) {
        String name =
                site.name().length() > LONGEST_NAME ? site.name().substring(0, LONGEST_NAME - 1) + "…" : site.name();
        String kind = ("primary".equals(site.role()) ? " primary" : "")
                + (site.problem().isEmpty() ? "" : " silent");
        Element disc = tag("g", "site" + kind)
                .add(
                        tag("title").text(site.name()),
                        tag("circle").with("cx", centre.x).with("cy", centre.y).with("r", DISC),
                        text(name.length() > 8 ? "name long" : "name", centre, 0, name),
                        text("role", centre, 18, site.roleInWords()));
        return here ? disc.add(text("here", centre, -23, "THIS SITE")) : disc;
    }

    private static Element text(String classes, Point at, double lower, String text) {
        return tag("text", classes).with("x", at.x).with("y", at.y + lower).text(text);
    }
}
