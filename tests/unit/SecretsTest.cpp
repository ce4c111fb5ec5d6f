#include "models/domain/spec/Secrets.h"
#include "models/snapshot/SecretFiles.h"
#include "tests/support/Testing.h"

#include <QRandomGenerator>
#include <sys/stat.h>

namespace ty::test {

class SecretsTest : public QObject {
    Q_OBJECT

    const QString m_hubToken = "hf_" + QString("aB3").repeated(11);

private slots:
    void aNameOrAShapeSaysSecret_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("value");
        QTest::addColumn<QString>("shown");
        const auto row = [](const char* name, const QString& value, const QString& shown) {
            QTest::addRow("%s=%s", name, qUtf8Printable(value)) << name << value << shown;
        };
        for (const char* name :
             {"HF_TOKEN", "AWS_SECRET_ACCESS_KEY", "WANDB_API_KEY", "db.password", "hubToken", "api-key"})
            row(name, "abc/def+ghi", "********");
        row("AWS_SECRET_ACCESS_KEY", "/K7MDENG/bPxRfiCY", "********");
        row("OPTIONS", R"({"api_key": "abcdef", "lr": "0.1"})", R"({"api_key": "********", "lr": "0.1"})");
        row("URL", "https://h/a?X-Amz-Signature=4f9a1c77e2b04d13&b=1", "https://h/a?X-Amz-Signature=********&b=1");
        row("", "curl -s -u me:hunter22 -H 'Authorization: Bearer abc_12345' h",
            "curl -s -u me:******** -H 'Authorization: Bearer ********' h");
        row("ANY", m_hubToken, "hf_********");
        row("LICENSE_KEY", "4f9a1c77e2b04d13", "********");
        row("DATABASE_URL", "postgres://me:hunter22@db/x", "postgres://me:********@db/x");
        row("", "HF_TOKEN=abcd python a.py --password 'a b c' --lr 0.1",
            "HF_TOKEN=******** python a.py --password '********' --lr 0.1");
        row("", "python a.py --opts=db.password=hunter22; echo", "python a.py --opts=db.password=********; echo");
        for (const auto& [name, value] : std::initializer_list<std::pair<const char*, const char*>>{
                 {"pad_token", "endoftext"},
                 {"eos_token", "</s>"},
                 {"label_key", "val_loss_mean"},
                 {"max_tokens", "4096"},
                 {"TOKENIZERS_PARALLELISM", "false"},
                 {"use_auth_token", "True"},
                 {"HF_TOKEN", "/run/secrets/token"},
                 {"signature", "serving_default"},
                 {"HF_TOKEN_PATH", "token.txt"},
                 {"GOOGLE_APPLICATION_CREDENTIALS", "~/key.json"},
                 {"run", "sk-learn-baseline-with-a-long-name-of-words"},
                 {"cache", "hf_cache_directory_of_all_our_models"},
                 {"", "HF_TOKEN=$(cat t) python a.py --token $T"},
                 {"", "python a.py --use_auth_token --model gpt2"},
                 {"", "echo \"********\""}})
            row(name, value, value);
    }
    void aNameOrAShapeSaysSecret()
    {
        QFETCH(QString, name);
        QFETCH(QString, value);
        QTEST(maskedValue(name, value), "shown");
    }

    void maskingIsUndoneAfterAnyEditAroundTheSecrets()
    {
        const QStringList plain{"python", "train.py", "--lr", "0.1", "--pad_token=eos", "a b", "--"};
        const QList<QStringList> secret{
            {"--token", "first-secret"}, {"--token=second-secret"}, {m_hubToken}, {"https://me:third-secret@host"}};
        QRandomGenerator random(21);
        for (int round = 0; round < 300; ++round) {
            JobSpec spec;
            for (int i = random.bounded(1, 8); i > 0; --i)
                spec.command.arguments << plain[random.bounded(plain.size())] << secret[random.bounded(secret.size())];
            if (round % 2 == 0)
                spec.command.script = std::exchange(spec.command.arguments, {}).join(' ');
            JobSpec shown = masked(spec);
            const QString text = shown.command.script + shown.command.arguments.join(' ');
            QVERIFY2(!text.contains("-secret") && !text.contains(m_hubToken), qUtf8Printable(text));
            QCOMPARE(masked(shown), shown);
            QCOMPARE(checkUnmasked(shown).size(), 1);
            QCOMPARE(unmasked(shown, spec), spec);

            JobSpec edited = spec;
            for (JobSpec* each : {&shown, &edited}) {
                each->command.script.replace("0.1", "0.025");
                each->command.arguments.replaceInStrings("0.1", "0.025");
            }
            QCOMPARE(unmasked(shown, spec), edited);
        }
    }

    void twoWebhooksOfOneHostAreToldApart()
    {
        const JobSpec spec{.webhooks = QList<Webhook>{{"https://chat.example/a"}, {"https://chat.example/b?key=1"}}};
        JobSpec copy = masked(spec);
        QVERIFY(copy.receivers().last().url.startsWith("https://chat.example/********"));
        copy.webhooks->removeFirst();
        QCOMPARE(unmasked(copy, spec).receivers(), spec.receivers().sliced(1));
    }

    void aSecretFileIsKnownByItsNameOrItsMode()
    {
        const QList<ProjectFile> files{{"train.py"},
                                       {"src/.env"},
                                       {".env.example"},
                                       {"conf/local.yaml", 0600, 10},
                                       {"run.sh", 0700},
                                       {"model.safetensors", 0600},
                                       {"keys.json", 0644, MiB}};
        QCOMPARE(SecretFiles::among(files).sealed, (QStringList{"src/.env", "conf/local.yaml"}));
        QVERIFY(SecretFiles::among(files).checkFit());
        const QList<ProjectFile> inFolders{
            {"a.py"},         {"keys.sh", 0600}, {"own", S_IFDIR | 0700}, {"own/b", S_IFDIR | 0755},
            {"own/b/a.yaml"}, {"own/a.py"},      {"out/a.json", 0600},    {"out/auth.json", 0600}};
        QCOMPARE(SecretFiles::among(inFolders).sealed, (QStringList{"keys.sh", "own/b/a.yaml", "out/auth.json"}));
        QCOMPARE(SecretFiles::among({{"train.py", 0600}, {"local.yaml", 0600}, {"README"}}).sealed, QStringList());
    }

    void everyClosedFileIsSealedOrRefused()
    {
        QRandomGenerator random(1);
        for (int round = 0; round < 50; ++round) {
            QList<ProjectFile> files{{"train.py"}, {"z/.env", 0644, 60 * KiB}};
            for (int i = random.bounded(60); i > 0; --i)
                files << ProjectFile{QString::number(i) + ".csv", 0600, random.bounded(1 << random.bounded(18))};
            const SecretFiles secret = SecretFiles::among(files);
            QCOMPARE(secret.sealed.first(), "z/.env");
            QCOMPARE(secret.sealed.size() + secret.excess.size(), files.size() - 1);
            QCOMPARE(static_cast<bool>(secret.checkFit()), secret.excess.isEmpty());
            files.removeIf([&secret](const ProjectFile& file) { return secret.excess.contains(file.path); });
            QCOMPARE(SecretFiles::among(files).sealed, secret.sealed);
        }
    }
};

TY_TEST(SecretsTest);

} // namespace ty::test

#include "SecretsTest.moc"
