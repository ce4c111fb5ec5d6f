#pragma once

#include "ui/pages/wizard/StepButton.h"
#include "ui/pages/wizard/steps/WizardStep.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Notices.h"
#include "ui/widgets/Unfinished.h"

#include <QStackedWidget>

namespace ty::ui {

/// New training: a rail of steps, the current step, and the summary.
class WizardPage : public QWidget, public Unfinished {
    Q_OBJECT
public:
    explicit WizardPage(ServerSession& server);
    QString lossOnQuit() const override;

    /// Goes on with the draft that was left open, if there is one.
    void startNew();
    void startFrom(const JobSpec& spec);
    void startWith(const LibraryItem& fromTemplate);
    void openJobFile(const QString& path);
    /// That of a new draft, and of a job file that names none.
    void setProject(const QString& project) { m_project = project; }

signals:
    void created(const ty::Job& job);
    void cancelled();

protected:
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void addSteps(QBoxLayout* rail);
    void connectButtons(QPushButton* openFile);
    void begin(int step, bool showsAllErrors);
    /// Of the current step. It may be null.
    CardGallery* gallery() const;
    void goTo(int step);
    void refresh();
    void showState();
    void replaceDraft(const std::function<void()>& start);
    QWidget* makeSaveButton();
    void create();
    void showRefusal(const Error& error);
    void setBusy(const QString& activity);
    void cancel();

    JobDraft* m_draft;
    QWidget* m_summary;
    QList<WizardStep*> m_steps;
    QList<StepButton*> m_rail;
    QSet<int> m_left; ///< Steps that the user has been through. These show all their errors.
    QStackedWidget* m_panes = new QStackedWidget;
    Banner* m_notice = new Banner;
    ElidedLabel* m_status = new ElidedLabel;
    QPushButton* m_cancel = makeButton(tr("Cancel"));
    QPushButton* m_back = makeButton(tr("Back"));
    QPushButton* m_continue = makeButton(tr("Continue"), ButtonKind::Primary);
    QPushButton* m_create = makeButton(tr("Create job"));
    QString m_project;
    QString m_activity;
    bool m_isOpen = false;
    LatestCall m_work;
    LatestCall m_reading;
};

} // namespace ty::ui
