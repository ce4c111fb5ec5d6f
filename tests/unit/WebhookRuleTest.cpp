#include "app/server/webhooks/WebhookSender.h"
#include "tests/support/Testing.h"

namespace ty::test {

/// Pure functions. Nothing is sent to any of these addresses.
class WebhookRuleTest : public QObject {
    Q_OBJECT

private slots:
    void theSignatureIsThatOfStandardWebhooks()
    {
        // The example with which the standard's own libraries are tested.
        const server::WebhookSender::Letter letter{
            "msg_p5jXN8AQM9LWM0D4loKWxJek", {}, "{\"test\": 2432232314}", "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"};
        QCOMPARE(server::WebhookSender::signature(letter, 1614265330),
                 "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=");
    }

    void aGuardedServerRefusesWhatIsNotPublic()
    {
        for (const char* address :
             {"127.0.0.1", "0.0.0.0", "10.1.2.3", "172.31.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "224.0.0.1",
              "::1", "::", "fe80::1", "fd00::1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"}) {
            QVERIFY2(server::TargetRule{true}.refusal("host", QHostAddress(address)), address);
            QVERIFY2(!server::TargetRule{}.refusal("host", QHostAddress(address)), address);
        }
        for (const char* address : {"203.0.113.7", "172.32.0.1", "2001:db8::1", "::ffff:203.0.113.7"})
            QVERIFY2(!server::TargetRule{true}.refusal("host", QHostAddress(address)), address);
    }

    void theAllowListTakesNamesAddressesAndSubnets()
    {
        const server::TargetRule rule{true, {"Chat.Lab", "10.1.0.0/16", "192.168.0.5", "fd00::/8"}};
        QVERIFY(!rule.refusal("chat.lab", QHostAddress("172.16.0.1")));
        QVERIFY(rule.refusal("chat.lab.example", QHostAddress("172.16.0.1")));
        for (const char* address : {"10.1.9.9", "192.168.0.5", "fd12::1"})
            QVERIFY2(!rule.refusal("host", QHostAddress(address)), address);
        for (const char* address : {"10.2.0.1", "192.168.0.6"})
            QVERIFY2(rule.refusal("host", QHostAddress(address)), address);
    }
};

TY_TEST(WebhookRuleTest);

} // namespace ty::test

#include "WebhookRuleTest.moc"
