#pragma once

#include <QDialog>
#include <QFileDialog>

#include <functional>

// None of these blocks: each opens over its window, and calls back if the user goes on.
namespace ty::ui {

/// With Cancel before `buttons`, of which the last takes Enter. They leave it open. With none, it has Close.
QDialog* openDialog(QWidget* parent, const QString& title, QLayout* content, const QList<QPushButton*>& buttons,
                    int width = 480);

/// Asks before something that cannot be undone. Enter and Escape both keep things as they are.
QDialog* confirm(QWidget* parent, const QString& question, QLayout* details, const QString& verb,
                 const std::function<void()>& confirmed);

enum class PathKind { File, Folder, NewFile, FolderOrFile };
void choosePath(QWidget* parent, const QString& title, PathKind kind, const QString& start,
                const std::function<void(const QString&)>& chosen);

} // namespace ty::ui
