#pragma once

#include "models/core/Result.h"
#include "models/domain/job/JobStatus.h"

#include <QTest>

#include <functional>
#include <stdexcept>

namespace ty::test {

bool registerTest(const char* name, std::function<QObject*()> make);
/// Runs the class that the first argument names, or all of them. The other arguments are Qt Test's.
int runTests();

/// Whether `./run test` has given this program a network of its own.
inline bool isIsolated()
{
    return qEnvironmentVariableIsSet("TRAINYARD_TEST_CONDA");
}

/// The value, or an exception that fails the test with the error's message.
template <class T>
T must(const Result<T>& result)
{
    if (!result)
        throw std::runtime_error(result.error().message.toStdString());
    return *result;
}

/// The field and message of each fault, or "accepted".
template <class T>
QString refusalOf(const Result<T>& result)
{
    return result ? "accepted" : result.error().message;
}

/// Spins the event loop until the condition holds. Throws after a deadline that only a real hang reaches.
void waitUntil(const std::function<bool()>& condition, const char* what);

QString sourcePath(const QString& relative);
/// One of the programs under test.
QString programPath(const QString& name);
/// The first YAML block of a page of the manual.
QString jobFileInManual(const QString& page);
QByteArray readFile(const QString& path);
/// Makes the folders too. A file that starts with `#!` is executable.
QString writeFile(const QString& path, const QByteArray& bytes);

} // namespace ty::test

namespace ty {

inline char* toString(JobStatus status)
{
    return QTest::toString(keyOf(status));
}
inline char* toString(const Reason& reason)
{
    return QTest::toString(keyOf(reason.code) + ": " + reason.text);
}

} // namespace ty

#define TY_TEST(Class) const bool registered##Class = ty::test::registerTest(#Class, [] { return new (Class); })
#define WAIT_UNTIL(condition) ty::test::waitUntil([&] { return static_cast<bool>(condition); }, #condition)
#define VERIFY_CONTAINS(text, part)                                                                                    \
    do {                                                                                                               \
        const QString whole(text);                                                                                     \
        QVERIFY2(whole.contains(part), qUtf8Printable("“" + QString(part) + "” is not in: " + whole.left(2000)));      \
    } while (false)
