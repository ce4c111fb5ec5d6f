#pragma once

#include "tests/support/Conda.h"

#include <QDir>
#include <QRegularExpression>

// For the tests of `./run test ready`, which has built the environments and downloaded the models.
namespace ty::test {

inline QString readyPrefix(const QString& name)
{
    return QFileInfo(condaPrefix("ready-" + name)).canonicalFilePath();
}

/// Gives the yard the cache in which they are built.
inline void lendReadyEnvironments(Yard& yard)
{
    yard.api();
    shell(yard, "rm -rf ~/data/cache; ln -s " + QDir::cleanPath(readyPrefix("numpy") + "/../../..") + " ~/data/cache");
}

/// The line of a job file with which it finds the models, and keeps to one thread.
inline QString offlineHub()
{
    return "\nenv: {OMP_NUM_THREADS: 1, HF_HUB_OFFLINE: 1, HF_HUB_CACHE: "
           + qEnvironmentVariable("TRAINYARD_TEST_CONDA") + "/hub}";
}

/// The log, once the job has completed. A real training may outlast one wait, as long as it prints.
inline QString trainedLog(Yard& yard, const Job& job)
{
    // The log of several tasks has only whole lines, so it is silent during a progress bar. The progress is not.
    const auto signOfLife = [&] { return std::pair(yard.log(job.id), yard.job(job.id).progress.points); };
    for (auto last = signOfLife(); !hasEnded(yard.job(job.id).status()); last = signOfLife())
        WAIT_UNTIL(hasEnded(yard.job(job.id).status()) || signOfLife() != last);
    const Job ended = yard.job(job.id);
    if (ended.status() != JobStatus::Completed)
        throw std::runtime_error((ended.current().reason.text + '\n' + yard.log(job.id).right(3000)).toStdString());
    return yard.log(job.id);
}

/// Of the MXNet and PaddlePaddle starters, whose two ranks train on different halves of the data.
inline void verifyRanksEndAlike(const QString& log)
{
    const QString weights = QRegularExpression("Rank 0 of 2 ends with the weights (\\w+)").match(log).captured(1);
    VERIFY_CONTAINS(log, "Rank 1 of 2 ends with the weights " + weights + '\n');
    QSet<QString> losses;
    for (const QRegularExpressionMatch& match : QRegularExpression("epoch 1/1  loss=(0\\.\\d+)").globalMatch(log))
        losses << match.captured(1);
    QVERIFY2(losses.size() == 2, qUtf8Printable(log));
}

} // namespace ty::test
