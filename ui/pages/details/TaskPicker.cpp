#include "ui/pages/details/TaskPicker.h"

#include "ui/widgets/Controls.h"

namespace ty::ui {

TaskPicker::TaskPicker(JobWatch& watch, First first, QObject* parent) : QObject(parent), m_box(makeComboBox(tr("Task")))
{
    m_box->hide();
    connect(m_box, &QComboBox::activated, this, &TaskPicker::picked);
    connect(&watch, &JobWatch::switched, this, [this] {
        m_box->clear();
        m_box->hide();
    });
    connect(&watch, &JobWatch::jobChanged, this, [this, first](const Job& job) {
        if (hasChoice() || job.summary().taskCount <= 1)
            return;
        if (first == First::AllTasks)
            m_box->addItem(tr("All tasks"));
        m_box->addItems(job.spec.taskNames());
        m_box->show();
    });
}

bool TaskPicker::hasChoice() const
{
    return m_box->count() > 0;
}

QString TaskPicker::task() const
{
    return m_box->currentIndex() > 0 ? m_box->currentText() : QString();
}

void TaskPicker::setTask(const QString& task)
{
    m_box->setCurrentIndex(std::max(0, m_box->findText(task)));
}

} // namespace ty::ui
