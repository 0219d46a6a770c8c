package io.waypost.cli;

/** What a backup is: a ZIP file of configuration, the store, and last an entry that shows that it is whole. */
public final class BackupLayout {

    public static final String ETC = "etc/";
    public static final String STORE = "store/";
    public static final String END = "waypost-backup-1";

    private BackupLayout() {}
}
