package io.waypost.auth.internal;

import io.waypost.ErrorCode;
import io.waypost.auth.AccountNames;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** A line of the users file: {@code NAME HASH ROLE,ROLE}. */
record Account(String name, PasswordHash hash, Set<String> roles) {

    Account {
        roles = Collections.unmodifiableSet(new TreeSet<>(roles));
    }

    static Account parse(String line) {
        List<String> words = List.of(line.split("(?U)[\\s,]+"));
        if (words.size() < 2) {
            throw ErrorCode.INVALID.because("A user is written NAME HASH ROLE,ROLE.");
        }
        AccountNames.checkUser(words.getFirst());
        return new Account(
                words.getFirst(),
                new PasswordHash(words.get(1)),
                words.stream().skip(2).map(AccountNames::role).collect(Collectors.toSet()));
    }

    Account withRoles(Consumer<Set<String>> change) {
        Set<String> changed = new TreeSet<>(roles);
        change.accept(changed);
        return new Account(name, hash, changed);
    }

    @Override
    public String toString() {
        return (name + " " + hash.text() + " " + String.join(",", roles)).strip();
    }
}
