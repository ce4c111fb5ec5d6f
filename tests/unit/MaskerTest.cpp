#include "app/common/protocol/Masker.h"
#include "tests/support/Testing.h"

#include <QRegularExpression>
#include <random>

namespace ty::test {

class MaskerTest : public QObject {
    Q_OBJECT

private slots:
    void secretsAreReplacedAndAllElseStays()
    {
        const auto apply = [](const std::string& text) {
            return QByteArray::fromStdString(run::Masker::apply({"abcd", "cdef"}, text));
        };
        QCOMPARE(apply("x abcd y cdef"), "x ******** y ********");
        QCOMPARE(apply("abcdef"), "********");
        QCOMPARE(apply("abcdabcd"), "****************");
        QCOMPARE(apply("\xff abc"), "\xff abc");
    }

    void onlyTheStartOfASecretIsHeldBack()
    {
        run::Masker masker({"hf_secret"});
        QCOMPARE(masker.pass("loss=1\n"), "loss=1\n");
        QCOMPARE(masker.pass("token hf_se"), "token ");
        QCOMPARE(masker.pass("cret!"), "********!");
    }

    void whereTheStreamIsCutMakesNoDifference()
    {
        std::mt19937 random(1);
        const auto text = [&random](size_t length) {
            std::string letters(length, 'a');
            std::ranges::generate(letters, [&random] { return static_cast<char>('a' + random() % 3); });
            return letters;
        };
        for (int round = 0; round < 3000; ++round) {
            const std::vector secrets{text(2 + random() % 4), text(2 + random() % 4)};
            const std::string whole = text(40);
            run::Masker masker(secrets);
            std::string out;
            for (size_t at = 0, length = 0; at < whole.size(); at += length)
                out += masker.pass(whole.substr(at, length = 1 + random() % 5));
            out += masker.flush();
            QVERIFY(out.find(secrets[0]) == std::string::npos && out.find(secrets[1]) == std::string::npos);
            const auto squeezed = [](const std::string& masked) {
                return QString::fromStdString(masked).replace(QRegularExpression("\\*+"), "*");
            };
            QCOMPARE(squeezed(out), squeezed(run::Masker::apply(secrets, whole)));
        }
    }
};

TY_TEST(MaskerTest);

} // namespace ty::test

#include "MaskerTest.moc"
