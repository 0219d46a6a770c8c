package io.waypost.auth;

import io.waypost.dispatcher.access.Operation;
import io.waypost.dispatcher.access.Permissions;
import io.waypost.topic.TopicPattern;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The hub's users and rules. A change is on disk, and in force on live connections, when its call returns. Any thread
 * but an I/O thread may call it.
 */
@ProviderType
public interface Accounts {

    record User(String name, Set<String> roles) {}

    record NewUser(String name, String password, Set<String> roles) {

        public NewUser {
            AccountNames.checkUser(name);
            AccountNames.checkPassword(password);
            roles = roles.stream().map(AccountNames::role).collect(Collectors.toUnmodifiableSet());
        }

        @Override
        public String toString() {
            return name;
        }
    }

    /**
     * Whether a user may do something, and why.
     *
     * @param rules those that decide it; none if nothing allows it
     */
    record Decision(Permissions.Reach reach, List<Rule> rules) {}

    List<User> users();

    /** Adds all or none. */
    void addUsers(List<NewUser> users);

    /** Ends the sessions that logged in with the old password. */
    void setPassword(String user, String password);

    void removeUser(String user);

    /** Returns false if the user had the role already. */
    boolean grant(String user, String role);

    void revoke(String user, String role);

    List<Rule> rules();

    /** Returns false if the rule was there already. */
    boolean addRule(Rule rule);

    void removeRule(Rule rule);

    /** The user may also be {@code anonymous} or {@code bundle:<symbolic name>}. */
    Decision decide(String user, Operation operation, TopicPattern name);
}
