#pragma once

#include <QDialog>
#include <QFileDialog>

#include <functional>

// None of these blocks: each opens over its window, and calls back if the user goes on.
namespace ty::ui {

/// As high as its wrapped text needs, also when that text arrives later.
class Dialog : public QDialog {
public:
    Dialog(QWidget* parent, const QString& title, QLayout* content, const QList<QPushButton*>& buttons, int width);

    QPushButton* cancelButton() const { return m_cancel; }
    QPushButton* lastButton() const { return m_last; }

protected:
    bool event(QEvent* event) override;

private:
    void fit();

    int m_width;
    QPushButton* m_cancel;
    QPushButton* m_last;
};

/// With Cancel before `buttons`, of which the last takes Enter. They leave it open. With none, it has Close.
Dialog* openDialog(QWidget* parent, const QString& title, QLayout* content, const QList<QPushButton*>& buttons,
                   int width = 480);

/// Shows something that `copy` puts on the clipboard as `text`.
void openCopyDialog(QWidget* parent, const QString& title, QLayout* content, QPushButton* copy, const QString& text,
                    int width = 480);

/// Shows a token or a password for the only time, to be copied.
void revealSecret(QWidget* parent, const QString& title, const QString& secret, const QString& advice);

/// In the file manager. If there is none, a dialog gives the path.
void showFolder(QWidget* parent, const QString& path);

/// Asks before something that cannot be undone. Enter and Escape both keep things as they are.
Dialog* confirm(QWidget* parent, const QString& question, QLayout* details, const QString& verb,
                const std::function<void()>& confirmed);
Dialog* confirm(QWidget* parent, const QString& question, const QString& details, const QString& verb,
                const std::function<void()>& confirmed);

enum class PathKind { File, Folder, NewFile, FolderOrFile };
void choosePath(QWidget* parent, const QString& title, PathKind kind, const QString& start,
                const std::function<void(const QString&)>& chosen);

} // namespace ty::ui
