import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Compiles one program after another. program/compile_server.rs is the other side. */
final class CompileJava {
    public static void main(String[] flags) throws IOException {
        var requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        reply(true);
        for (String request; (request = requests.readLine()) != null;) {
            var words = new ArrayList<>(List.of(flags));
            words.addAll(List.of(request.split("\0")));
            var said = new StringWriter();
            int code = com.sun.tools.javac.Main.compile(words.toArray(new String[0]), new PrintWriter(said));
            reply(code == 0 && said.toString().isEmpty());
        }
    }

    private static void reply(boolean isClean) {
        System.out.print(isClean ? '1' : '0');
        System.out.flush();
    }
}
