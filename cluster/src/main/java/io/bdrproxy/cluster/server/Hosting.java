package io.bdrproxy.cluster.server;

/** Who runs the server, which decides how its settings are changed. */
public enum Hosting {
    AMAZON("in the RDS or Aurora parameter group"),
    GOOGLE("in the Cloud SQL instance's database flags"),
    AZURE("in the Azure server parameters"),
    /** The operator, or a managed service that we cannot tell from an ordinary server. */
    UNKNOWN("in its parameter group or flags");

    private final String place;

    Hosting(String place) {
        this.place = place;
    }

    public static Hosting of(Server server) {
        String version = server.variable("version");
        if (server.variable("basedir").startsWith("/rdsdbbin") || server.isOn("aurora_version")) {
            return AMAZON;
        }
        if (version.contains("-google")) {
            return GOOGLE;
        }
        return version.contains("-azure") || !server.variable("aad_auth_only").isEmpty() ? AZURE : UNKNOWN;
    }

    public boolean isManaged() {
        return this != UNKNOWN;
    }

    /** A sentence that names the parameter. */
    public String advice(String parameter, String value) {
        return (isManaged() ? "Set" : "On a managed service, set") + " the parameter " + parameter + " to " + value
                + " " + place + ".";
    }
}
