package io.waypost.console.internal;

import io.waypost.dispatcher.HubStatus;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;

/** Liveness and readiness. They need no login, and so say nothing else. */
@SuppressWarnings("serial")
final class HealthServlet extends Endpoint {
    private final HubStatus status;

    HealthServlet(HubStatus status, Failures failures) {
        super(failures);
        this.status = status;
    }

    @Override
    void serve(Call call) throws IOException {
        switch (call.route()) {
            case "GET /health/live" -> answer(call, "live", status.isAlive());
            case "GET /health/ready" -> answer(call, "ready", status.isAlive() && status.isReady());
            default -> throw call.unknown();
        }
    }

    private static void answer(Call call, String question, boolean yes) throws IOException {
        call.response.setStatus(yes ? HttpServletResponse.SC_OK : HttpServletResponse.SC_SERVICE_UNAVAILABLE);
        call.answer(Map.of(question, yes));
    }
}
