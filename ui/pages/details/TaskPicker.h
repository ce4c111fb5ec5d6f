#pragma once

#include "models/client/session/JobWatch.h"

#include <QObject>

class QComboBox;

namespace ty::ui {

/// Chooses one of the followed job's tasks. Its box is hidden for a job that has only one.
class TaskPicker : public QObject {
    Q_OBJECT

public:
    enum class First { AllTasks, Lead };
    TaskPicker(JobWatch& watch, First first, QObject* parent);

    QComboBox* box() const { return m_box; }
    bool hasChoice() const;
    /// Empty for the first entry, which is what the server takes by default.
    QString task() const;
    void setTask(const QString& task);

signals:
    /// Only for the user's own choice.
    void picked();

private:
    QComboBox* m_box;
};

} // namespace ty::ui
