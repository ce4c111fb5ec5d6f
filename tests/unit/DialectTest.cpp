#include "app/server/api/Link.h"
#include "app/server/api/modelarts/ModelArts.h"
#include "app/server/api/modelarts/Signature.h"
#include "app/server/api/tensorone/Infrastructure.h"
#include "app/server/api/tensorone/TensorOne.h"
#include "app/server/api/translation/Translation.h"
#include "models/results/MetricNames.h"
#include "tests/support/Testing.h"

#include <QTemporaryDir>

namespace ty::test {

class DialectTest : public QObject {
    Q_OBJECT

    using Signature = server::modelarts::Signature;

    /// The signatures were made by the vendor's Python SDK, 3.1.211, with the secret key `ty_secret`.
    static http::Request signedRequest(bool isJson)
    {
        http::Request request{.method = "POST", .body = "{\"name\": \"é\"}"};
        request.setTarget("/v2/d%C3%ADa%201/training-jobs?pattern=a%20b%2B%C3%A9~%2A&limit=5");
        request.headers = {{"content-type", isJson ? "application/json" : "text/plain"},
                           {"x-sdk-date", "20260131T140000Z"},
                           {"host", "yard:8080"}};
        request.headers["x-sdk-content-sha256"] = "UNSIGNED-PAYLOAD";
        request.headers["authorization"] =
            QByteArray("SDK-HMAC-SHA256 Access=TYKEY, SignedHeaders=content-type;host;")
            + (isJson ? "x-sdk-date, Signature=246c02641aea41ee083c83aff013c0d7360f8edd10136408804460faded8afea"
                      : "x-sdk-content-sha256;x-sdk-date, "
                        "Signature=92c4954141a1b5a68332e8cdf811e80a0e2b7c5ac8329856c61313ea4bec24f4");
        return request;
    }

    Time m_signedAt = parseTime("2026-01-31T14:00:00Z").value();

private slots:
    void theVendorsSignaturesHoldUntilAnythingChanges()
    {
        const auto holds = [this](const http::Request& request, const QByteArray& secret = "ty_secret") {
            return must(Signature::of(request, m_signedAt)).isMadeWith(secret, request);
        };
        QVERIFY(holds(signedRequest(true)));
        QVERIFY(holds(signedRequest(false)));
        QVERIFY(!holds(signedRequest(true), "ty_other"));
        std::array<http::Request, 5> changed;
        changed.fill(signedRequest(true));
        changed[0].body += ' ';
        changed[1].method = "PUT";
        changed[2].path += "/x";
        changed[3].queryItems.removeLast();
        changed[4].headers["host"] = "other";
        QVERIFY(std::ranges::none_of(changed, holds));
    }

    void aSignatureIsStaleAfterFifteenMinutesEitherWay()
    {
        using namespace std::chrono_literals;
        QVERIFY(Signature::of(signedRequest(true), m_signedAt + 15min));
        for (const auto off : {901s, -901s})
            VERIFY_CONTAINS(refusalOf(Signature::of(signedRequest(true), m_signedAt + off)), "stale");
        http::Request undated = signedRequest(true);
        undated.headers["authorization"].replace(";x-sdk-date", "");
        VERIFY_CONTAINS(refusalOf(Signature::of(undated, m_signedAt)), "among the signed headers");
    }

    void aLinkExpiresAndOpensOnlyOnItsServer()
    {
        const QTemporaryDir folder;
        const server::Vault vault = must(server::Vault::open(folder.filePath("key")));
        const QString key = server::Link{{"ada"}, "/jobs/j-1/logs", m_signedAt}.key(vault);
        QCOMPARE(must(server::Link::open(key, vault, m_signedAt - Duration(1))).target, "/jobs/j-1/logs");
        VERIFY_CONTAINS(refusalOf(server::Link::open(key, vault, m_signedAt)), "expired");
        VERIFY_CONTAINS(refusalOf(server::Link::open(key.chopped(2), vault, Time())), "not one of this server's");
        QVERIFY(!server::Link::open(key, must(server::Vault::open(folder.filePath("other"))), Time()));
    }

    void theVendorsGpuTypesMatchRealNames()
    {
        const auto types = [](const QString& name, std::optional<qint64> mebibytes = {}) {
            QStringList all{"rtx-4090", "a100-40gb", "a100-80gb", "h100-80gb"};
            const Gpu gpu{.name = name, .memory = mebibytes ? std::optional(*mebibytes * MiB) : std::nullopt};
            all.removeIf([&gpu](const QString& type) { return !server::tensorone::isOfType(gpu, type); });
            return all.join(' ');
        };
        QCOMPARE(types("NVIDIA GeForce RTX 4090", 24564), "rtx-4090");
        QCOMPARE(types("NVIDIA A100-SXM4-40GB", 40960), "a100-40gb");
        QCOMPARE(types("NVIDIA-A100-80GB-PCIe"), "a100-80gb");
        QCOMPARE(types("NVIDIA H100 PCIe", 81559), "h100-80gb");
        QCOMPARE(types("NVIDIA H100 NVL", 95830), "");
        QCOMPARE(types("NVIDIA RTX A1000", 8192), "");
        QCOMPARE(types("a100"), "a100-40gb a100-80gb");
        QCOMPARE(types("a100_80gb"), "a100-80gb");
    }

    void parametersGoToTheEndOfACommandUnlessTheyWouldBeLostThere()
    {
        for (const QString script :
             {"cd a && python b.py", "a; X=1 /env/bin/python3.9 b $(date) 2>&1", "a\n# why\n./b.sh \\\n ${X}"})
            QCOMPARE(server::takingParametersAtItsEnd(script + '\n').script, script + " \"$@\"");
        for (const QString script : {"python b.py", "a; sh b # why", "a; sh b &", "python b.py; true",
                                     "cd a; python b.py | tee c", "a \"$@\" | b"})
            QCOMPARE(server::takingParametersAtItsEnd(script).script, script);
    }

    void aCurveIsFoundByItsWordsInAnySpelling()
    {
        const QStringList names{"accuracy", "validationAccuracy", "learning_rate"};
        QCOMPARE(placeAmong("val_acc", names), 1);
        QCOMPARE(placeAmong("train/accuracy", names), 0);
        QCOMPARE(placeAmong("lr", names), 2);
        QCOMPARE(placeAmong("loss", names), 3);
    }

    void theManualListsEveryRoute()
    {
        const QString manual = readFile(sourcePath("docs/cloud-apis.md"));
        for (const server::Route& route : server::modelarts::dialect().routes + server::tensorone::dialect().routes)
            VERIFY_CONTAINS(manual, "`" + route.method + ' ' + QString(route.path).remove("/v2/{project}") + '`');
    }
};

TY_TEST(DialectTest);

} // namespace ty::test

#include "DialectTest.moc"
