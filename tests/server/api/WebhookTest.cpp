#include "tests/support/Receiver.h"
#include "tests/support/Testing.h"
#include "tests/support/Yard.h"

#include <QCryptographicHash>
#include <QMessageAuthenticationCode>

namespace ty::test {

class WebhookTest : public QObject {
    Q_OBJECT

    static QString hook(const Receiver& receiver, const QString& more = {})
    {
        return "webhooks: [{url: " + quoted(receiver.url()) + more + "}]\n";
    }
    static bool isSigned(const Receiver::Message& message, const QByteArray& key)
    {
        const QByteArray text =
            message.headers["webhook-id"] + '.' + message.headers["webhook-timestamp"] + '.' + message.body;
        return message.headers["webhook-signature"]
               == "v1," + QMessageAuthenticationCode::hash(text, key, QCryptographicHash::Sha256).toBase64();
    }
    static Delivery latest(Yard& yard, const QString& id)
    {
        return must(yard.api().deliveries(id).wait()).items.value(0);
    }

private slots:
    void eachEventComesOnceAndSignedThroughARestart()
    {
        Yard yard;
        Receiver receiver;
        const Job job =
            yard.start("[ $TRAINYARD_ATTEMPT = 2 ] || exit 1; for e in 1 2 3; do echo epoch $e/3 loss=0.$e; done",
                       hook(receiver) + "maxRestarts: 1");
        WAIT_UNTIL(receiver.messages.size() == 5);
        QStringList events = receiver.events();
        events.sort();
        QCOMPARE(events.join(", "),
                 "epoch_completed 1, epoch_completed 2, epoch_completed 3, job_completed, job_started");
        const QByteArray key = QByteArray::fromBase64(yard.trainctl({"webhook", "key"}).output.trimmed().sliced(6));
        for (const Receiver::Message& message : std::as_const(receiver.messages)) {
            QVERIFY(isSigned(message, key));
            QCOMPARE(message.json["job"]["id"], job.id);
        }
        WAIT_UNTIL(yard.trainctl({"webhook", "deliveries", job.id}).output.count("delivered") == 5);
    }

    void aFailedDeliveryOutlivesTheServerAndTheJob()
    {
        Yard yard;
        Receiver receiver;
        receiver.status = 503;
        yard.add("credentials", "{name: hook, secret: open-sesame}");
        const Job job = yard.run("exit 3", hook(receiver, ", events: [job_failed], credential: hook"));
        WAIT_UNTIL(latest(yard, job.id).statusCode == 503);
        QCOMPARE(latest(yard, job.id).state, DeliveryState::Pending);
        must(yard.api().remove(job.id).wait());
        yard.killServer();

        const qsizetype refused = receiver.messages.size();
        receiver.status = 204;
        yard.api();
        WAIT_UNTIL(receiver.messages.size() > refused);
        const Receiver::Message last = receiver.messages.last();
        QCOMPARE(last.headers["webhook-id"], receiver.messages.first().headers["webhook-id"]);
        QCOMPARE(last.json["job"]["exitCode"], 3);
        QVERIFY(isSigned(last, "open-sesame"));
    }

    void aSilentReceiverHoldsUpNoJobAndNoOtherReceiver()
    {
        Yard yard;
        Receiver silent;
        Receiver quick;
        silent.status = 0;
        const Job held = yard.run("true", hook(silent));
        WAIT_UNTIL(!silent.messages.isEmpty());
        yard.run("true", hook(quick, ", events: job_completed"));
        WAIT_UNTIL(quick.events() == QStringList{"job_completed"});
        QCOMPARE(held.status(), JobStatus::Completed);
        QCOMPARE(latest(yard, held.id).state, DeliveryState::Pending);
        QCOMPARE(silent.messages.size(), 1); // Its first try has not been given up.
    }

    void aRedirectIsNotFollowed()
    {
        Yard yard;
        Receiver receiver;
        receiver.status = 307;
        const Outcome tried = yard.trainctl({"webhook", "test", receiver.url()});
        QCOMPARE(tried.exitCode, 1);
        VERIFY_CONTAINS(tried.output, "redirects are not followed");
        QCOMPARE(receiver.events(), QStringList{"test"});
    }

    void aGuardedServerReachesLoopbackOnlyByItsAllowList()
    {
        Yard yard;
        Receiver receiver;
        qputenv("TRAINYARD_WEBHOOK_ALLOW", "chat.lab");
        const Job job = yard.run("true", hook(receiver));
        WAIT_UNTIL(latest(yard, job.id).state == DeliveryState::Failed);
        VERIFY_CONTAINS(latest(yard, job.id).message, "allow-list");
        QVERIFY(receiver.messages.isEmpty());

        yard.killServer();
        qputenv("TRAINYARD_WEBHOOK_ALLOW", "localhost");
        const QString url = receiver.url().replace("127.0.0.1", "localhost");
        QCOMPARE(yard.trainctl({"webhook", "test", url}).exitCode, 0);
        QCOMPARE(receiver.messages.value(0).headers["host"], QUrl(url).authority());
    }
};

TY_TEST(WebhookTest);

} // namespace ty::test

#include "WebhookTest.moc"
