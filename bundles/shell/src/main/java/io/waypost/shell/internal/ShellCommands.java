package io.waypost.shell.internal;

import io.waypost.cli.Verb;
import io.waypost.cli.Verbs;
import io.waypost.dispatcher.StatusSource;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.karaf.shell.api.console.Registry;
import org.apache.karaf.shell.api.console.SessionFactory;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.ConfigurationPolicy;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/**
 * Adds the commands to Karaf's shell. It waits for the scope's access list, without which Karaf would let anyone run them.
 * It needs nothing of the hub, so that {@code waypost:status} can say what is missing.
 */
@Component(
        configurationPid = "org.apache.karaf.command.acl.waypost",
        configurationPolicy = ConfigurationPolicy.REQUIRE,
        immediate = true)
public final class ShellCommands implements StatusSource {

    private final Registry registry;
    private final List<ShellCommand> commands;

    @Activate
    public ShellCommands(@Reference SessionFactory shell, BundleContext context) {
        List<Supplier<Verb>> own = List.of(
                UserVerbs.Add::new,
                UserVerbs.Password::new,
                UserVerbs.Remove::new,
                UserVerbs.ListAll::new,
                UserVerbs.Grant::new,
                UserVerbs.Revoke::new,
                UserImport::new,
                RuleVerbs.Add::new,
                RuleVerbs.Remove::new,
                RuleVerbs.ListAll::new,
                RuleVerbs.Can::new,
                TlsSetup::new,
                Backup::new);
        registry = shell.getRegistry();
        commands = Stream.of(Verbs.shared(), Verbs.inside(), own)
                .flatMap(List::stream)
                .map(verb -> new ShellCommand(verb, context))
                .toList();
        commands.forEach(registry::register);
    }

    @Deactivate
    void close() {
        commands.forEach(registry::unregister);
    }

    @Override
    public String part() {
        return "shell";
    }
}
