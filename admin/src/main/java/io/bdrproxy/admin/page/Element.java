package io.bdrproxy.admin.page;

import java.util.List;
import java.util.Set;

/** An element of HTML or SVG in the making. Text and attributes' values are always escaped: there is no other way in. */
final class Element {
    private static final Set<String> VOID = Set.of("meta", "link");

    private final String name;
    private final StringBuilder attributes = new StringBuilder();
    private final StringBuilder content = new StringBuilder();

    private Element(String name) {
        this.name = name;
    }

    static Element tag(String name) {
        return new Element(name);
    }

    static Element tag(String name, String classes) {
        return new Element(name).with("class", classes);
    }

    Element with(String attribute, String value) {
        attributes
                .append(' ')
                .append(attribute)
                .append("=\"")
                .append(escape(value))
                .append('"');
        return this;
    }

    Element with(String attribute, double value) {
        return with(attribute, Figures.coordinate(value));
    }

    Element text(String text) {
        content.append(escape(text));
        return this;
    }

    Element add(Element... children) {
        return add(List.of(children));
    }

    Element add(List<Element> children) {
        children.forEach(content::append);
        return this;
    }

    /** Characters that are invisible, or that reorder their neighbours, could disguise a statement. */
    private static String escape(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Cf}&&[^\\s]]", "\uFFFD")
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;");
    }

    @Override
    public String toString() {
        return "<" + name + attributes + ">" + (VOID.contains(name) ? "" : content + "</" + name + ">");
    }
}
