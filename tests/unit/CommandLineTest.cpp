#include "models/domain/launch/CommandLine.h"
#include "models/domain/spec/SpecCheck.h"
#include "tests/support/Testing.h"

namespace ty::test {

class CommandLineTest : public QObject {
    Q_OBJECT

private slots:
    void eachStyleSpellsParametersItsOwnWay()
    {
        JobSpec spec{.startupFile = "train.py",
                     .parameters = {{"lr", {"0.1"}}, {"amp"}, {"sizes", {"1", "2"}, true}, {"note", {"a, b"}}}};
        const auto line = [&spec](ParameterStyle style) {
            spec.parameterStyle = style;
            return invocationOf(spec).arguments.sliced(2);
        };
        QCOMPARE(line(ParameterStyle::Equals), (QStringList{"--lr=0.1", "--amp", "--sizes", "1", "2", "--note=a, b"}));
        QCOMPARE(line(ParameterStyle::Space),
                 (QStringList{"--lr", "0.1", "--amp", "--sizes", "1", "2", "--note", "a, b"}));
        QCOMPARE(line(ParameterStyle::Hydra), (QStringList{"lr=0.1", "amp=null", "sizes=[1,2]", "note='a, b'"}));
        QCOMPARE(line(ParameterStyle::None), QStringList());
    }

    void placeholdersAreFilledOnce()
    {
        const JobSpec spec{
            .command = {{}, {"x"}},
            .parameters = {{"in", {"{data.set}/a"}}, {"out", {"{output}"}}, {"other", {"${output} {json}"}}},
            .data = QList<DataSource>{{"set", "/d/{output}"}}};
        QCOMPARE(invocationOf(spec, {"/o", "/c"}).arguments,
                 (QStringList{"x", "--in=/d/{output}/a", "--out=/o", "--other=${output} {json}"}));
    }

    void aCompoundCommandMustPlaceItsParameters()
    {
        const auto errors = [](const QString& script) {
            return checkSpec({.name = "a", .command = {script}, .parameters = {{"lr", {"1"}}}}).size();
        };
        for (const char* script : {"python t.py | tee log", "python t.py # note", "cd a && python t.py", "a\nb"})
            QCOMPARE(errors(script), 1);
        for (const char* script : {"python t.py", "python t.py 2>&1", "python -c 'a; b'",
                                   "python t.py \"$@\" | tee log", "python \\\n t.py\n"})
            QCOMPARE(errors(script), 0);
    }
};

TY_TEST(CommandLineTest);

} // namespace ty::test

#include "CommandLineTest.moc"
