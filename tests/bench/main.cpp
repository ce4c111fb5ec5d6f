#include "tests/bench/Verbs.h"

#include <QApplication>

int main(int argc, char** argv)
{
    using namespace ty::bench;
    const QApplication application(argc, argv);
    const QString argument = QApplication::arguments().value(2);
    const QHash<QString, std::function<void()>> verbs{{"write", [&] { writeRuns(argument); }},
                                                      {"frames", measureFrames},

                                                      {"list", measureList},
                                                      {"metrics", [&] { measureMetrics(argument); }},
                                                      {"log", [&] { showLog(argument); }}};
    verbs.value(QApplication::arguments().value(1), [] { qFatal("There is no such verb."); })();
}
