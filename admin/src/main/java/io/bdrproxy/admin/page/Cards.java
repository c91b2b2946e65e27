package io.bdrproxy.admin.page;

import static io.bdrproxy.admin.page.Element.tag;

import io.bdrproxy.cluster.link.ConflictSummary;
import java.util.ArrayList;
import java.util.List;

/** The page's panels. */
final class Cards {
    private Cards() {}

    static Element card(String id, String title, String note) {
        return tag("section", "card")
                .with("id", id)
                .add(tag("div", "heading")
                        .add(tag("h2").text(title), tag("p", "quiet").text(note)));
    }

    static Element sites(Status status) {
        boolean whole = status.sites().stream().allMatch(Status.Place::asked);
        return card("sites", "Sites", whole ? "" : "Only the links that this process can see")
                .add(SiteMap.of(status));
    }

    static Element links(Status status, LagHistory history) {
        Element card = card("links", "Links", "Lag over the last " + LagHistory.SPAN.toMinutes() + " minutes");
        for (Flow flow : status.flows()) {
            Element link = tag("div", "link " + flow.state().label())
                    .add(tag("div", "line")
                            .add(
                                    tag("h3").text(flow.title()),
                                    tag("span", "state " + flow.state().label())
                                            .text(flow.state().label()),
                                    tag("span", "lag").text(Figures.span(flow.lag()))));
            if (flow.target().equals(status.here().name())) {
                List<LagHistory.Sample> samples = new ArrayList<>(history.of(flow.source()));
                samples.add(new LagHistory.Sample(status.time(), flow.lag()));
                link.add(LagChart.of(samples, status.time()));
            }
            card.add(link);
        }
        return status.flows().isEmpty() ? card.add(nothing(status, "No link leads into this site.")) : card;
    }

    static Element ddl(Status status) {
        Records records = status.records();
        Element card = card("ddl", "Recent DDL", "");
        if (records == null || records.ddl().isEmpty()) {
            return card.add(nothing(status, "No DDL has come through a proxy or a link."));
        }
        Element list = tag("ol", "events");
        for (Records.Ddl ddl : records.ddl()) {
            Element about = tag("p", "quiet")
                    .add(Figures.time(ddl.time(), status.time()))
                    .text(" · from " + ddl.origin() + (ddl.schema().isEmpty() ? "" : " · in " + ddl.schema()));
            if (!ddl.outcome().equals("ok")) {
                about.add(tag("span", ddl.outcome().equals("running") ? "state paused" : "state stopped")
                        .text(ddl.outcome()));
            }
            list.add(tag("li").add(tag("code").text(ddl.statement()), about));
        }
        return card.add(list);
    }

    static Element conflicts(Status status) {
        Records records = status.records();
        Element card = card("conflicts", "Recent conflicts", "");
        if (records == null || records.conflicts().isEmpty()) {
            return card.add(nothing(status, "No conflict has been settled here."));
        }
        Element list = tag("ol", "events");
        for (ConflictSummary conflict : records.conflicts()) {
            list.add(tag("li")
                    .add(
                            tag("code").text(conflict.table()),
                            tag("p", "quiet")
                                    .add(Figures.time(conflict.time(), status.time()))
                                    .text(" · " + conflict.kind() + " · " + conflict.winner() + " won over "
                                            + conflict.loser())));
        }
        return card.add(list);
    }

    private static Element nothing(Status status, String text) {
        return tag("p", "empty").text(status.records() == null ? "Not known while the database cannot be read." : text);
    }
}
