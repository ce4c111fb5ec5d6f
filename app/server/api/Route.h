#pragma once

#include "app/server/api/RouteCall.h"
#include "app/server/api/ServiceRegistry.h"

namespace ty::server {

/// What the router checks before a route is called. A route may ask for more.
enum class Needs {
    Admin,
    Nothing,
    Member,
    Work, ///< To be a researcher somewhere, with a Unix account.
    SeeJob,
    ReadLog,
    ControlJob,
    EnterJob,
};

/// A response or a refusal, for the router to send. The response to a GET goes at once. Any other waits for the commit.
using Answer = Result<http::Response>;
/// The outcome of a handler that responds through the exchange by itself. The call lasts as long as its coroutine.
using Handled = Async<Result<>>;

/// A function that returns an `Answer`, or responds by itself and returns a `Result<>`. Either may be `Async`.
/// After the call it takes references to the services that it uses, and to the `Job` if the route needs a right to one.
class Handler {
public:
    template <class Function>
        requires(!std::is_same_v<Function, Handler>)
    Handler(Function function) : m_handle(bind(std::function(function)))
    {
    }

    Handled operator()(RouteCall& call, const ServiceRegistry& services) const { return m_handle(call, services); }

private:
    using Bound = std::function<Handled(RouteCall&, const ServiceRegistry&)>;

    template <class Needed>
    static Needed& supply(RouteCall& call, const ServiceRegistry& services)
    {
        if constexpr (std::is_same_v<Needed, const Job>)
            return call.job;
        else if constexpr (std::is_same_v<Needed, const ServiceRegistry>) // For the router's own route.
            return services; // NOLINT(bugprone-return-const-ref-from-parameter): it outlives every call.
        else
            return services.get<Needed>();
    }

    static Handled asHandled(const RouteCall&, Result<> outcome) { co_return outcome; }
    static Handled asHandled(const RouteCall&, Handled handled) { return handled; }
    static Handled asHandled(const RouteCall& call, Answer answer) { co_return call.send(answer); }
    static Handled asHandled(const RouteCall& call, Async<Answer> flow) { co_return call.send(co_await flow); }

    template <class Outcome, class... Needed>
    static Bound bind(std::function<Outcome(RouteCall&, Needed&...)> function)
    {
        return [function](RouteCall& call, [[maybe_unused]] const ServiceRegistry& services) {
            return asHandled(call, function(call, supply<Needed>(call, services)...));
        };
    }

    Bound m_handle;
};

struct Route {
    QByteArray method;
    QString path; ///< Below its dialect's root.
    Needs needs = Needs::Admin;
    QStringList parameters; ///< Of the query. Any other is refused, since it is likely a typo.
    Handler handle;
};

QList<Route> jobRoutes();
QList<Route> jobActionRoutes();
QList<Route> webhookRoutes();
QList<Route> logRoutes();
QList<Route> telemetryRoutes();
QList<Route> curveRoutes();
QList<Route> resultRoutes();
QList<Route> fileRoutes();
QList<Route> viewerRoutes();
QList<Route> terminalRoutes();
QList<Route> libraryRoutes();
QList<Route> queueRoutes();
QList<Route> quotaRoutes();
QList<Route> nodeRoutes();
QList<Route> clusterRoutes();
QList<Route> usageRoutes();
QList<Route> accessRoutes();
QList<Route> memberRoutes();
QList<Route> signInRoutes();
QList<Route> pathRoutes();
QList<Route> serverRoutes();

} // namespace ty::server
