#pragma once

#include "ui/pages/library/ConnectionTester.h"
#include "ui/pages/library/ItemForm.h"
#include "ui/widgets/Notices.h"

#include <QDialog>

namespace ty::ui {

/// Creates or edits a library item. The server checks it after every edit.
class ItemDialog : public QDialog {
    Q_OBJECT
public:
    using Saved = FormContext::Created;

    /// With `usableIn`, the item can belong only to that project or to all.
    static void create(QWidget* parent, ServerSession& server, LibraryKind kind, const DocumentNode& seed,
                       const Saved& saved, const std::optional<QString>& usableIn = {});
    static void edit(QWidget* parent, ServerSession& server, const LibraryItem& item, const Saved& saved);
    /// For a form whose pickers offer what `project` can use.
    static FormContext contextFor(ServerSession& server, const std::function<QString()>& project);

    void reject() override;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    ItemDialog(QWidget* parent, ServerSession& server, LibraryKind kind, std::optional<LibraryItem> old,
               const std::optional<QString>& usableIn);

    void start(const DocumentNode& document, const Saved& saved);
    void fit();
    void send(bool onlyChecks);
    void showRefusal(const Error& error, bool isFinal);

    ServerSession& m_server;
    std::optional<LibraryItem> m_old;
    ItemForm* m_form = nullptr;
    QWidget* m_scroller = nullptr;
    ConnectionTester* m_tester = nullptr;
    Banner* m_notice = new Banner;
    QPushButton* m_save = nullptr;
    Saved m_saved;
    QStringList m_edited;
    bool m_showsAllErrors = false;
    QTimer m_checkTimer;
    LatestCall m_call;
};

} // namespace ty::ui
