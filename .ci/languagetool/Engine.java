import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.languagetool.DetectedLanguage;
import org.languagetool.JLanguageTool;
import org.languagetool.Language;
import org.languagetool.Languages;
import org.languagetool.language.identifier.LanguageIdentifierService;
import org.languagetool.tools.RuleMatchesAsJsonSerializer;

/**
 * Serves /v2/check on loopback with LanguageTool's own engine and its own JSON, one request at a time. It prints its
 * port, and a free one for nginx.
 */
public class Engine {
  static final Map<Language, JLanguageTool> tools = new HashMap<>();

  public static void main(String[] args) throws IOException {
    // A language takes up to a minute to load, which no request should have to wait for.
    for (String code : List.of("en-US", "de-DE")) {
      check("This is a tesst. Das ist ein Fehlr.", code);
    }
    var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/v2/check", exchange -> {
      var form = new HashMap<String, String>();
      for (String field : new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8).split("&")) {
        String[] pair = field.split("=", 2);
        form.put(pair[0], URLDecoder.decode(pair[1], StandardCharsets.UTF_8));
      }
      // nginx logs this, so the test can add up the text in a window as Java counts it.
      exchange.getResponseHeaders().set("Text-Length", String.valueOf(form.get("text").length()));
      try {
        reply(exchange, 200, check(form.get("text"), form.get("language")));
      } catch (IllegalArgumentException e) {
        reply(exchange, 400, "Error: " + e.getMessage());
      }
    });
    server.start();
    try (var spare = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      System.out.println(server.getAddress().getPort() + " " + spare.getLocalPort());
    }
  }

  static String check(String text, String code) throws IOException {
    Language language = code.equals("auto") ? detect(text) : Languages.getLanguageForShortCode(code);
    var matches = tools.computeIfAbsent(language, JLanguageTool::new).check(text);
    return new RuleMatchesAsJsonSerializer().ruleMatchesToJson(matches, text, 40, new DetectedLanguage(language, language));
  }

  static Language detect(String text) {
    var identifier = LanguageIdentifierService.INSTANCE.getDefaultLanguageIdentifier(1000, null, null, null);
    var found = identifier.detectLanguage(text, List.of(), List.of());
    return found == null ? Languages.getLanguageForShortCode("en-US") : found.getDetectedLanguage().getDefaultLanguageVariant();
  }

  static void reply(HttpExchange exchange, int status, String body) throws IOException {
    byte[] bytes = body.getBytes(StandardCharsets.UTF_8);
    exchange.sendResponseHeaders(status, bytes.length);
    exchange.getResponseBody().write(bytes);
    exchange.close();
  }
}
