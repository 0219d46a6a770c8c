package io.waypost.peer;

import io.waypost.ErrorCode;
import io.waypost.message.Sender;
import io.waypost.text.Printable;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A client, queue or mailbox together with its hub, written {@code @HUB/NAME}. A client's address may stand for its name.
 */
public record Located(String hub, String name) {

    /** What a hub's name is made of, as a regular expression. */
    public static final String HUB_NAME = "[\\w.-]{1,64}";

    private static final int LONGEST_SENDER = 8192;
    private static final Pattern HUB = Pattern.compile(HUB_NAME);
    private static final Pattern SYNTAX = Pattern.compile("(?s)@(" + HUB_NAME + ")/(.+)");

    /** Returns nothing for a name that names no hub. */
    public static Optional<Located> parse(String text) {
        if (!text.startsWith(PeerNames.ADDRESS_MARK)) {
            return Optional.empty();
        }
        Matcher parts = SYNTAX.matcher(text);
        return parts.matches() ? Optional.of(new Located(parts.group(1), parts.group(2))) : Optional.empty();
    }

    /** The name as the clients of that hub write it: plain if it is there, and else unchanged. */
    public static String seenFrom(String hub, String text) {
        return parse(text)
                .filter(located -> located.hub.equals(hub))
                .map(Located::name)
                .orElse(text);
    }

    /** What other hubs call a sender of that hub. It cannot pass for anyone of theirs. */
    public static Sender sender(String hub, String user, String name, String address) {
        return new Sender(
                hub,
                user + "@" + hub,
                new Located(hub, name).toString(),
                address.isEmpty() ? "" : new Located(hub, address).toString());
    }

    /** The same for what a hub claims, which fails with that code unless some client could have it. */
    public static Sender checkedSender(String hub, String user, String name, String address, ErrorCode otherwise) {
        boolean isAddress = PeerNames.isAddress(address) && address.equals(Printable.escape(address));
        if (user.length() + name.length() + address.length() > LONGEST_SENDER
                || name.isEmpty()
                || !(address.isEmpty() || isAddress)) {
            throw otherwise.because(
                    "The hub %s has named a sender that no client can be.".formatted(Printable.quote(hub)));
        }
        return sender(hub, user, name, address);
    }

    /** What the mailboxes of a sender's user start with. */
    public static String owner(Sender sender) {
        String suffix = "@" + sender.hub();
        String user = sender.user();
        return parse(sender.name()).isPresent() && user.endsWith(suffix)
                ? new Located(sender.hub(), user.substring(0, user.length() - suffix.length())).toString()
                : user;
    }

    public static String checkHub(String name) {
        if (!HUB.matcher(name).matches()) {
            throw ErrorCode.INVALID.because(
                    "%s cannot be a hub's name, which has up to 64 letters, digits, dots, dashes and underscores."
                            .formatted(Printable.quote(name)));
        }
        return name;
    }

    @Override
    public String toString() {
        return PeerNames.ADDRESS_MARK + hub + "/" + name;
    }
}
