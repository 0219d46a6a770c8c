package io.waypost.console.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.eclipse.jetty.io.EofException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What every servlet here does: it turns away other sites' pages, and answers a failure with its sentence. */
@SuppressWarnings("serial") // Servlets are never serialized.
abstract class Endpoint extends HttpServlet {
    private static final Logger LOG = LoggerFactory.getLogger(Endpoint.class);

    /** With trusted types required, no script can make markup of text, even by mistake. */
    private static final String POLICY =
            "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

    private final Failures failures;

    Endpoint(Failures failures) {
        this.failures = failures;
    }

    abstract void serve(Call call) throws IOException, InterruptedException;

    /** Whether a link on another site may lead here. */
    boolean isPublic() {
        return false;
    }

    @Override
    protected final void service(HttpServletRequest request, HttpServletResponse response) throws IOException {
        try (Call call = new Call(request, response)) {
            protect(response);
            if (!isPublic()) {
                checkSite(request);
            }
            serve(call);
        } catch (WaypostException e) {
            refuse(request, response, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (IOException | UncheckedIOException e) {
            LOG.debug("An HTTP client has gone.", e);
        } catch (RuntimeException e) {
            LOG.error("Could not answer an HTTP request.", e);
            refuse(
                    request,
                    response,
                    ErrorCode.FAILED.because("The hub failed on this request. Its log has the cause."));
        }
    }

    private static void protect(HttpServletResponse response) {
        response.setHeader("Content-Security-Policy", POLICY);
        response.setHeader("X-Content-Type-Options", "nosniff");
        response.setHeader("Cache-Control", "no-store");
    }

    /**
     * A browser that has once been given a password here adds it to any page's request. It also says where a request comes from, which other
     * clients do not. Another port of the same host counts as another site.
     */
    private static void checkSite(HttpServletRequest request) {
        String site = request.getHeader("Sec-Fetch-Site");
        String origin = request.getHeader("Origin");
        boolean own = site == null
                ? origin == null || origin.endsWith("://" + request.getHeader("Host"))
                : site.equals("same-origin") || site.equals("none");
        if (!own) {
            throw ErrorCode.DENIED.because("A page of another site may not use the hub's HTTP API.");
        }
    }

    private void refuse(HttpServletRequest request, HttpServletResponse response, WaypostException reason)
            throws IOException {
        failures.count(reason.code());
        if (response.isCommitted()) {
            // Jetty then breaks the connection, so that half an answer cannot pass for a whole one.
            throw new EofException(reason);
        }
        response.resetBuffer();
        response.setStatus(Failures.statusOf(reason.code()));
        if (reason.code() == ErrorCode.LOGIN_FAILED) {
            response.setHeader("WWW-Authenticate", "Basic realm=\"Waypost\", charset=\"UTF-8\"");
        }
        new Call(request, response).answer(Call.describe(reason));
    }
}
