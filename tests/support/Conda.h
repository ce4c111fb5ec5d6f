#pragma once

#include "tests/support/Service.h"

namespace ty::test {

/// One of the conda environments that `./run test` makes. Throws if it is not there.
inline QString condaPrefix(const QString& name = "torch")
{
    const QString prefix = qEnvironmentVariable("TRAINYARD_TEST_CONDA") + '/' + name;
    if (!QFileInfo::exists(prefix + "/conda-meta"))
        throw std::runtime_error("Run this through ./run test frameworks, or ./run test clusters");
    return prefix;
}

/// The line of a job file that names it.
inline QString inConda(const QString& name = "torch")
{
    return "\nenvironment: {kind: conda, path: " + quoted(condaPrefix(name)) + '}';
}

/// Gives the output, and throws if the script fails.
inline QString shell(const Yard& yard, const QString& script)
{
    const Outcome outcome = yard.execute("bash", {"-ec", script});
    if (outcome.exitCode != 0)
        throw std::runtime_error((script + ": " + outcome.errors).toStdString());
    return outcome.output.trimmed();
}

} // namespace ty::test
