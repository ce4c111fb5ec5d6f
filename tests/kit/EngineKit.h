#pragma once

#include "tests/support/Yard.h"

namespace ty::test {

/// What every engine must do alike. A test class for an engine derives from this, and says where jobs go.
class EngineKit : public QObject {
    Q_OBJECT

protected:
    /// A new yard for each test, whose engine has exactly two GPUs of the type v100.
    virtual Yard& openYard() = 0;
    virtual void closeYard() = 0;
    /// The lines of a job file that send it to the engine, with its tasks on two nodes if that has several.
    virtual QString venue(bool isDistributed) const = 0;

    /// A pod has its task's name, and numbers its GPUs from 0. Its cluster's nodes need not be known.
    virtual bool runsInPods() const { return false; }

private slots:
    void init() { m_yard = &openYard(); }
    void cleanup() { closeYard(); }

    void aJobRunsInACopyOfItsCodeAndItsTextsArriveAsTyped();
    void jobsOfOneProjectKeepTheirOwnResultsAndNothingElse();
    void aFailureIsExplained_data();
    void aFailureIsExplained();
    void aLongLogArrivesWholeAndCanBePaged();
    void stopGivesTimeToSaveAndActivateRunsItAgain();
    void aStopCanBeHurriedAndDiscardTheCheckpoints();
    void stoppingManyStartsNoneOfTheWaitingOnes();
    void aDeletedJobIsRestoredAndRunsAgainAsANewJob();
    void aHiddenFailureFailsTheJob_data();
    void aHiddenFailureFailsTheJob();
    void backgroundTrainingsFinishAndHelpersAreEnded();
    void aScriptSavesWithItsWorkersAfterOneSigterm();
    void stopWakesAFrozenRunner();
    void pauseFreezesItUntilItIsActivated();
    void restartsComeBeforeRetries();
    void itsTimeLimitEndsIt();
    void jobsGetGpusOfTheirOwnAndTheirUseIsSampled();
    void aReorderChangesTheStartOrder();
    void curvesComeFromEventFilesWhileItRuns();
    void aTableGivesCurvesThatOutliveIt();
    void itResumesFromItsNewestCheckpointAndAnotherJobStartsFromThat();
    void connectEntersTheJobAndItsPortOpensHere();
    void sshEntersAWorkspaceThatStopsWhenIdle();
    void aWorkspaceHasAnEndedJobsFilesAndLeavesThemAsTheyAre();
    void itCarriesOnWithoutTheServer();
    void aSecretIsMaskedAndOnNoDisk();
    void tasksFindEachOther_data();
    void tasksFindEachOther();
    void filesAndCheckpointsComeOnRequestAndGoWithTheJob();

private:
    Job start(const QString& command, const QString& more = {});
    QString hostOf(const Task& task) const { return runsInPods() ? task.name : task.node; }

    Yard* m_yard = nullptr;
};

} // namespace ty::test
