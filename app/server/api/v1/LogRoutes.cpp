#include "app/server/api/Route.h"
#include "app/server/jobs/lifecycle/JobController.h"
#include "app/server/telemetry/LogSearch.h"

namespace ty::server {
namespace {

/// Sends a log's bytes as fast as the client takes them.
class LogStream : public QObject {
public:
    struct Options {
        TaskLogs source;
        int attempt = 1;
        bool follow = false;
        qint64 skip = 0; ///< Bytes of the answer that the client already has.
        std::optional<LogPattern> pattern;
    };

    LogStream(const JobRepository& repository, const JobController& controller, http::Exchange& exchange,
              const Job& job, Options options)
        : QObject(&exchange), m_exchange(exchange), m_options(std::move(options)), m_job(job.id)
    {
        if (!m_options.pattern)
            m_cursor.offset = std::exchange(m_options.skip, 0);
        exchange.beginStream("application/octet-stream");
        connect(&repository, &JobRepository::changed, this, &LogStream::jobChanged);
        connect(&controller, &JobController::logGrew, this, [this](const QString& id) {
            if (id == m_job)
                m_grew.request();
        });
        connect(&repository, &JobRepository::removed, this, [this](const QString& id) {
            if (id == m_job)
                m_exchange.deleteLater();
        });
        jobChanged(job);
        spawn(send());
    }

private:
    void jobChanged(const Job& job)
    {
        if (job.id != m_job)
            return;
        m_options.source.isFinal = hasEnded(job.attempts.value(m_options.attempt - 1).status);
        m_grew.request();
    }

    Async<> send()
    {
        std::optional<qint64> end; // Known once the stream has no more output to wait for.
        for (;;) {
            co_await until(&m_exchange, &http::Exchange::drained, [this] {
                return !m_exchange.isCongested();
            }).on(this);
            const bool isLast = !m_options.follow || m_options.source.isFinal;
            const auto read = [source = m_options.source, cursor = m_cursor, pattern = m_options.pattern, isLast] {
                const LogReader log = source.open();
                std::pair<LogCursor, QByteArray> piece{cursor, {}};
                if (pattern) {
                    pattern->advance(log, piece.first,
                                     isLast ? LogPattern::LastLine::Include : LogPattern::LastLine::Wait,
                                     [&piece](const LogHit& hit) { piece.second.append(QByteArrayView(hit.bytes)); });
                } else {
                    piece.second = QByteArray::fromStdString(log.read(cursor.offset, MiB));
                    piece.first.offset += piece.second.size();
                }
                return std::tuple(piece.first, piece.second, log.size(), log.isOutOfReach());
            };
            const auto [cursor, bytes, size, isOutOfReach] = co_await inBackground(read).on(this);
            if (isOutOfReach) {
                co_await delay(std::chrono::seconds(2)).on(this);
                continue;
            }
            const bool advanced = std::exchange(m_cursor, cursor).offset != cursor.offset;
            m_exchange.send(bytes.mid(m_options.skip));
            m_options.skip = std::max<qint64>(0, m_options.skip - bytes.size());
            if (isLast && !end)
                end = size;
            if (end && (!advanced || cursor.offset >= *end))
                break;
            if (!advanced)
                co_await m_grew.next().on(this);
        }
        m_exchange.finish();
    }

    http::Exchange& m_exchange;
    Options m_options;
    QString m_job;
    LogCursor m_cursor;
    Wakeup m_grew;
};

std::optional<LogPattern> patternAt(RouteCall& call, const QString& name, bool isExpression)
{
    if (call.text(name).isEmpty())
        return std::nullopt;
    const Result<LogPattern> pattern =
        isExpression ? LogPattern::expression(call.text(name)) : LogPattern::literal(call.text(name));
    if (!pattern)
        call.refuse(name, pattern.error().message);
    return pattern ? std::optional(*pattern) : std::nullopt;
}

Result<> streamLog(RouteCall& call, const Job& job, const JobController& controller, JobRepository& repository)
{
    LogStream::Options options{call.log(job), call.attempt(job), call.flag("follow"), call.number("offset", 0, 0),
                               patternAt(call, "grep", true)};
    if (const std::optional<QString> error = call.files.accountOf(job).error())
        return Error{ErrorCode::Storage, *error};
    TRY(call.check());
    new LogStream(repository, controller, call.exchange, job, std::move(options));
    return {};
}

Result<> showLines(RouteCall& call, const Job& job)
{
    constexpr qint64 mostLines = 1000;
    const TaskLogs source = call.log(job);
    const qint64 first = call.number("from", 1, -mostLines);
    const qint64 count = call.number("count", 100, 0, mostLines);
    if (first == 0)
        call.refuse("from", Tr::tr("Lines count from 1, or back from -1."));
    TRY(call.check());
    call.respondFromPool([=] {
        const LogReader log = source.open();
        if (!log.isOutOfReach())
            return http::Response::json(log.page(first, count));
        const QString why = source.folder.owner->error().value_or(Tr::tr("The log could not be read."));
        return http::Response::problem({ErrorCode::Storage, why});
    });
    return {};
}

Result<> searchLog(RouteCall& call, const Job& job)
{
    const TaskLogs source = call.log(job);
    const qint64 around = call.number("around", 1, 1);
    const std::optional<LogPattern> pattern = patternAt(call, "q", call.flag("regex"));
    if (call.text("q").isEmpty())
        call.refuse("q", Tr::tr("Say what to search for."));
    TRY(call.check());
    call.respondFromPool([source, around, pattern = *pattern](const Cancelled& cancelled) {
        return http::Response::json(pattern.search(source.open(), around, cancelled));
    });
    return {};
}

} // namespace

QList<Route> logRoutes()
{
    return {
        {"GET", "/jobs/{id}/logs", Needs::ReadLog, {"attempt", "task", "follow", "offset", "grep"}, streamLog},
        {"GET", "/jobs/{id}/logs/lines", Needs::ReadLog, {"attempt", "task", "from", "count"}, showLines},
        {"GET", "/jobs/{id}/logs/search", Needs::ReadLog, {"attempt", "task", "q", "regex", "around"}, searchLog},
    };
}

} // namespace ty::server
