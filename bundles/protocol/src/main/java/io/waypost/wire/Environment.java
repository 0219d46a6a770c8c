package io.waypost.wire;

/** The variables by which a process is told how to reach its hub, as the stage manager tells its workers. */
public final class Environment {

    /** Addresses, separated by commas. */
    public static final String HUB = "WAYPOST_HUB";

    public static final String HUB_KEY = "WAYPOST_HUB_KEY";

    /** The file with the authority of the hub's certificate. */
    public static final String AUTHORITY = "WAYPOST_CA";

    public static final String USER = "WAYPOST_USER";
    public static final String PASSWORD = "WAYPOST_PASSWORD";
    public static final String NAME = "WAYPOST_NAME";

    private Environment() {}
}
