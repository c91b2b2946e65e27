package io.bdrproxy.policy.role;

/** A site's BDR role. */
public enum Role {
    PRIMARY("primary"),
    SECONDARY("secondary"),
    UNSET("");

    private final String label;

    Role(String label) {
        this.label = label;
    }

    /** The role as {@code ADMIN SHOW BDR ROLE} shows it, and as {@code _bdr} stores it. */
    public String label() {
        return label;
    }

    public static Role fromLabel(String label) {
        for (Role role : values()) {
            if (role.label.equals(label)) {
                return role;
            }
        }
        throw new IllegalArgumentException("'" + label + "' is not a BDR role");
    }
}
