package io.bdrproxy.plugins.rewrite;

/** One column on its way from the old definition to the new, through a column with a passing name. */
record Copy(Table.Column old, Definition definition, Type type, Conversion conversion, String passing) {
    static Copy of(Clause.Redefine clause, Table table, SourceRules rules) throws Unsafe {
        Table.Column old = table.column(clause.old())
                .orElseThrow(() -> new Unsafe(table.name() + " has no column " + clause.old() + " here"));
        Definition definition = clause.column();
        Type type = Type.read(definition.words(), table.collation());
        Conversion conversion = Conversion.of(old, type, rules)
                .orElseThrow(() -> new Unsafe("it cannot be sure what the source made of the values of " + old.name()
                        + ", from " + old.typeName() + " to " + definition.words()));
        return new Copy(
                old,
                definition,
                type,
                conversion,
                "_bdr_rewrite_" + table.columns().indexOf(old));
    }

    /** Rows need a value until they are copied, and the zero date may not be allowed. The last step takes this default away. */
    String addition() {
        boolean zeroDate = definition.isNotNull()
                && !definition.words().has("DEFAULT")
                && type.family().isTemporal()
                && type.family() != Type.Family.TIME;
        return "ADD COLUMN " + passing + " " + definition.words() + (zeroDate ? " DEFAULT '2000-01-01'" : "");
    }

    /** The servers drop a prefix that covers the whole column, or that its type cannot have. */
    Index.Part carry(Index.Part part) {
        return new Index.Part(
                passing,
                type.takesPrefix() && (part.prefix() < type.size() || isLarge()) ? part.prefix() : 0,
                part.descending());
    }

    boolean isLarge() {
        return type.family() == Type.Family.TEXT || type.family() == Type.Family.BLOB;
    }

    String misfit() {
        return "IF(" + Words.quote(old.name()) + " IS NULL, " + definition.isNotNull() + ", " + conversion.misfit()
                + ")";
    }
}
