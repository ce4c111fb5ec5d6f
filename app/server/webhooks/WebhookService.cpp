#include "app/server/webhooks/WebhookService.h"

#include "app/server/host/Secret.h"
#include "app/server/library/SealedSpec.h"
#include "models/core/Text.h"
#include "models/domain/spec/Secrets.h"
#include "models/wire/Wire.h"

#include <QJsonDocument>
#include <QJsonObject>

namespace ty::server {
namespace {

/// The waits after the first failed try, the second, and so on.
constexpr std::array<Duration, 9> tryDelays{2s, 10s, 1min, 5min, 30min, 1h, 2h, 6h, 12h};
constexpr qsizetype mostAtOnce = 32;
constexpr qint64 mostEpochsAtOnce = 100;

Delivery newDelivery(const QString& url, const QString& event)
{
    return {.id = "msg_" + newSecret().left(24), .url = maskedAddress(url), .event = event, .createdAt = now()};
}

/// Chat services show `text`, and read angle brackets in it as mentions and links.
QByteArray bodyOf(const Delivery& delivery, QString text, QJsonObject data)
{
    if (delivery.epoch)
        data.insert("epoch", *delivery.epoch);
    data.insert("event", delivery.event);
    data.insert("id", delivery.id);
    if (!data.contains("timestamp"))
        data.insert("timestamp", toIso(delivery.createdAt));
    data.insert("text", text.replace('<', "‹").replace('>', "›"));
    return QJsonDocument(data).toJson(QJsonDocument::Compact);
}

QString sentenceFor(const Job& job, WebhookEvent event, std::optional<qint64> epoch)
{
    const QString name = inQuotes(job.spec.name);
    if (event == WebhookEvent::JobFailed)
        return WebhookService::tr("The job %1 has failed. %2").arg(name, job.current().reason.text);
    if (epoch)
        return WebhookService::tr("The job %1 has completed epoch %2.").arg(name, QString::number(*epoch));
    return (event == WebhookEvent::JobStarted ? WebhookService::tr("The job %1 has started.")
                                              : WebhookService::tr("The job %1 has completed."))
        .arg(name);
}

/// The runner masks the secrets that it knows of. A runner of store format 9 knew few, and a script may print others.
Job withoutSecretsInQuotes(Job job, const JobSpec& unmaskedSpec)
{
    for (QString* text : {&job.lastOutput, &job.current().reason.text}) {
        for (const QString& secret : secretsIn(unmaskedSpec))
            text->replace(secret, secretMask);
        *text = maskedValue({}, *text);
    }
    return job;
}

void recordTry(Delivery& delivery, const WebhookSender::Receipt& receipt, bool mayRepeat)
{
    const bool repeats =
        mayRepeat && !receipt.isDelivered() && !receipt.isFinal && delivery.tries < std::ssize(tryDelays);
    delivery.nextTryAt = repeats ? std::optional(now() + tryDelays.at(delivery.tries)) : std::nullopt;
    if (repeats)
        delivery.state = DeliveryState::Pending;
    else if (receipt.isDelivered())
        delivery.state = DeliveryState::Delivered;
    else
        delivery.state = DeliveryState::Failed;
    delivery.statusCode = receipt.statusCode;
    delivery.message = receipt.message;
    ++delivery.tries;
}

} // namespace

WebhookService::WebhookService(Database& database, const JobStore& jobs, const JobRepository& repository,
                               const LibraryService& library, const TargetRule& rule)
    : m_database(database), m_jobs(jobs), m_library(library), m_outbox(database), m_sender(rule)
{
    connect(&repository, &JobRepository::moving, this, &WebhookService::noteStatus);
    connect(&repository, &JobRepository::saving, this, &WebhookService::noteEpochs);
    connect(&repository, &JobRepository::removed, this, [this](const QString& id) { m_outbox.forget(id); });
    for (const auto& [job, url] : m_outbox.plainAddresses())
        m_outbox.maskAddress(job, url, library.vault().seal(url.toUtf8()));
    m_timer.setSingleShot(true);
    m_timer.setTimerType(Qt::PreciseTimer);
    // Nothing is sent that could still be rolled back.
    connect(&m_timer, &QTimer::timeout, this, [this] { afterStoring({}); });
    m_timer.start(0);
}

QString WebhookService::keyOf(const QString& owner) const
{
    return "whsec_" + QByteArray::fromHex(m_library.vault().fingerprint("webhook key of " + owner.toUtf8())).toBase64();
}

/// A restart or a retry is no new start.
void WebhookService::noteStatus(const Job& job, JobStatus before)
{
    const auto hasRun = [](const Attempt& attempt) { return attempt.runningAt.has_value(); };
    if (job.status() == JobStatus::Running && before == JobStatus::Preparing
        && std::ranges::count_if(job.sinceActivation(), hasRun) == 1)
        announce(job, WebhookEvent::JobStarted);
    else if (job.status() == JobStatus::Completed)
        announce(job, WebhookEvent::JobCompleted);
    else if (job.status() == JobStatus::Failed)
        announce(job, WebhookEvent::JobFailed);
}

void WebhookService::noteEpochs(const Job& job)
{
    const qint64 done = job.progress.epochsDone;
    if (done == 0 || std::ranges::none_of(job.spec.receivers(), [](const Webhook& webhook) {
            return webhook.wants(WebhookEvent::EpochCompleted);
        }))
        return;
    qint64 last = m_outbox.lastEpoch(job.id, job.sinceActivation().first().number);
    // After Activate, a script has either resumed where it was or begun again.
    if (const qint64 earlier = m_outbox.lastEpoch(job.id, 1); last == 0 && done > earlier)
        last = earlier;
    for (qint64 epoch = std::max(last, done - mostEpochsAtOnce) + 1; epoch <= done; ++epoch)
        announce(job, WebhookEvent::EpochCompleted, epoch);
}

void WebhookService::announce(const Job& stored, WebhookEvent event, std::optional<qint64> epoch)
{
    if (stored.spec.receivers().isEmpty())
        return;
    const JobSpec spec =
        unmasked(stored.spec, unsealSpec(m_jobs.sealedSpec(stored.id), m_library.vault()).value_or(JobSpec{}));
    const Job job = withoutSecretsInQuotes(stored, spec);
    for (const Webhook& webhook : spec.receivers()) {
        if (!webhook.wants(event))
            continue;
        Delivery delivery = newDelivery(webhook.url, ty::keyOf(event));
        delivery.attempt = job.current().number;
        delivery.epoch = epoch;
        // The last epochs are read only after the end, and should arrive before it.
        const bool waitsForEpochs = !epoch && hasEnded(job.status()) && webhook.wants(WebhookEvent::EpochCompleted);
        delivery.nextTryAt = delivery.createdAt + (waitsForEpochs ? 1s : 0s);
        const std::optional<Time> happened =
            event == WebhookEvent::JobStarted ? job.current().runningAt : job.current().endedAt;
        const QJsonObject data{{"job", QJsonDocument::fromJson(toJson(job.summary())).object()},
                               {"timestamp", toIso(happened.value_or(delivery.createdAt))}};
        m_outbox.add({delivery, job.id, job.owner, job.spec.project, webhook.credential,
                      bodyOf(delivery, sentenceFor(job, event, epoch), data),
                      m_library.vault().seal(webhook.url.toUtf8())});
        afterStoring(job.id);
    }
}

void WebhookService::afterStoring(const QString& job)
{
    m_database.committed().then(this, [this, job](const Result<>& saved) {
        if (!saved) {
            m_timer.start(1min);
            return;
        }
        if (!job.isEmpty())
            emit deliveriesChanged(job);
        sendDue();
    });
}

Result<WebhookSender::Letter> WebhookService::letterFor(const Parcel& parcel) const
{
    const Credential credential =
        TRY(parcel.credential.isEmpty() ? Credential{.secret = keyOf(parcel.owner)}
                                        : m_library.reveal(parcel.credential, parcel.project, parcel.owner));
    const QString address = QString::fromUtf8(m_library.vault().unseal(parcel.sealedAddress).value_or(QByteArray()));
    if (address.isEmpty() || address.contains(secretMask))
        return Error{ErrorCode::Storage, tr("The address was encrypted with a key that is gone.")};
    return WebhookSender::Letter{parcel.delivery.id, QUrl(address), parcel.body, credential.secret};
}

/// One at a time for each receiver, so that a slow one holds up only its own.
void WebhookService::sendDue()
{
    const Time at = now();
    for (const Parcel& parcel : m_outbox.due(at)) {
        if (m_busy.contains(parcel.delivery.url) || m_busy.size() >= mostAtOnce)
            continue;
        m_busy << parcel.delivery.url;
        if (const Result<WebhookSender::Letter> letter = letterFor(parcel))
            m_sender.send(*letter, this,
                          [this, parcel](const WebhookSender::Receipt& receipt) { settle(parcel, receipt); });
        else
            settle(parcel, {letter.error().message});
    }
    // Capped, since the clock goes on while a laptop sleeps and a timer does not.
    if (const std::optional<Time> next = m_outbox.nextDueAfter(at))
        m_timer.start(std::min<Duration>(*next - at, 1min));
}

void WebhookService::settle(Parcel parcel, const WebhookSender::Receipt& receipt)
{
    recordTry(parcel.delivery, receipt, true);
    m_outbox.update(parcel);
    m_busy.remove(parcel.delivery.url);
    afterStoring(parcel.job);
}

Result<> WebhookService::sendTest(const Webhook& webhook, const QString& owner, const QString& project,
                                  QObject* receiver, const std::function<void(const Delivery&)>& done)
{
    if (const std::optional<QString> error = webhookUrlError(webhook.url))
        return Error::at({{"url", *error}});
    if (const QList<FieldError> errors = checkUnmasked({.webhooks = QList{webhook}}); !errors.isEmpty())
        return Error::at({{"url", errors.first().message}});
    const Delivery delivery = newDelivery(webhook.url, "test");
    const QByteArray body = bodyOf(delivery, tr("This is a test from Trainyard."), {});
    const QByteArray address = m_library.vault().seal(webhook.url.toUtf8());
    const Result<WebhookSender::Letter> letter =
        letterFor({delivery, {}, owner, project, webhook.credential, body, address});
    if (!letter)
        return Error::at({{"credential", letter.error().message}});
    m_sender.send(*letter, receiver, [delivery, done](const WebhookSender::Receipt& receipt) {
        Delivery tried = delivery;
        recordTry(tried, receipt, false);
        done(tried);
    });
    return {};
}

} // namespace ty::server
