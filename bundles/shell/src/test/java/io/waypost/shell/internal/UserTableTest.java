package io.waypost.shell.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waypost.auth.Accounts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UserTableTest {

    @TempDir
    Path folder;

    private List<UserTable.Row> read(String text) throws IOException {
        return UserTable.read(Files.writeString(folder.resolve("users.csv"), text));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "name,password,roles\nann,\"p,;w\",monitor application\nzoë,,device\n",
                "\uFEFFName,Password,Roles\r\nann,\"p,;w\",\"monitor, application\"\r\nzoë,,Device",
                "user;password;role\rann;\"p,;w\";monitor,application\rzoë;;device\r;;\r",
                "# Sensors\n\nroles\tname\tpassword\t\nmonitor application\t ann \tp,;w\t\n\ndevice\tzoë\n"
            })
    void readsAFileHoweverItWasSaved(String text) throws IOException {
        List<UserTable.Row> rows = read(text);

        assertThat(rows).hasSize(2);
        assertThat(rows.get(0))
                .isEqualTo(new UserTable.Row(
                        new Accounts.NewUser("ann", "p,;w", Set.of("monitor", "application")), false));
        assertThat(rows.get(1).user().name()).isEqualTo("zoë");
        assertThat(rows.get(1).user().roles()).containsExactly("device");
        assertThat(rows.get(1).random()).isTrue();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "ann,secret,device|line 1: The first line must name the columns",
                "name,password,roles~ann,secret,device,monitor|line 2: It has more fields",
                "name,password~ann,secret~ann,secret|line 3: User \"ann\" is in the file twice",
                "name,password~a/b,secret|line 2: \"a/b\" cannot be a user's name",
                "name,password~ann, secret|line 2: The password starts or ends with a space",
                "name,password~ann,\"secret~bob,secret|line",
                "name|holds no users"
            })
    void namesAMistakeWithoutShowingAPassword(String text, String expected) {
        assertThatThrownBy(() -> read(text.replace('~', '\n')))
                .hasMessageContaining(expected)
                .hasMessageNotContaining("secret");
    }
}
