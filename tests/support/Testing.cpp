#include "tests/support/Testing.h"

#include <QDir>

#include <map>

namespace ty::test {
namespace {

std::map<QString, std::function<QObject*()>>& registry()
{
    static std::map<QString, std::function<QObject*()>> tests;
    return tests;
}

} // namespace

bool registerTest(const char* name, std::function<QObject*()> make)
{
    return registry().emplace(name, std::move(make)).second;
}

int runTests()
{
    QStringList arguments = QCoreApplication::arguments();
    const QString only = arguments.size() > 1 && !arguments[1].startsWith('-') ? arguments.takeAt(1) : QString();
    if (!only.isEmpty() && !registry().contains(only)) {
        qCritical("There is no test class %s", qUtf8Printable(only));
        return 2;
    }
    int failures = 0;
    for (const auto& [name, make] : registry()) {
        try {
            if (only.isEmpty() || name == only)
                failures += QTest::qExec(std::unique_ptr<QObject>(make()).get(), arguments);
        } catch (const std::exception& error) {
            qCritical("%s: %s", qUtf8Printable(name), error.what());
            ++failures;
        }
    }
    return failures == 0 ? 0 : 1;
}

void waitUntil(const std::function<bool()>& condition, const char* what)
{
    if (!QTest::qWaitFor(condition, 60'000))
        throw std::runtime_error(std::string("this never came true: ") + what);
}

QString sourcePath(const QString& relative)
{
    return SOURCE_DIR "/" + relative;
}

QByteArray readFile(const QString& path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QString writeFile(const QString& path, const QByteArray& bytes)
{
    QDir().mkpath(QFileInfo(path).path());
    QFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size())
        throw std::runtime_error("could not write " + path.toStdString());
    if (bytes.startsWith("#!"))
        file.setPermissions(file.permissions() | QFile::ExeOwner);
    return path;
}

QString programPath(const QString& name)
{
    return QCoreApplication::applicationDirPath() + '/' + name;
}

QString jobFileInManual(const QString& page)
{
    return QString::fromUtf8(readFile(sourcePath("docs/" + page + ".md"))).section("```yaml\n", 1).section("```", 0, 0);
}

} // namespace ty::test
