#include "ui/pages/common/EntryEditor.h"

#include "models/client/transfer/LocalFiles.h"
#include "models/core/Background.h"
#include "models/core/Text.h"
#include "ui/pages/common/FieldSet.h"
#include "ui/pages/common/ItemPicker.h"
#include "ui/pages/common/PathChoice.h"
#include "ui/widgets/Dialogs.h"

#include <QCheckBox>
#include <QMenu>
#include <QPlainTextEdit>

namespace ty::ui {
namespace {

using Edited = std::function<void()>;

QWidget* keyFileButton(QLineEdit* edit)
{
    QPushButton* button = makeButton(Tr::tr("Read a file…"));
    const auto read = [edit](const QString& path) {
        const auto work = [path]() -> Result<QString> {
            const QByteArray bytes = TRY(readSmallFile(path));
            return decodeTextFile(bytes);
        };
        inBackground(work).then(edit, [edit](const Result<QString>& text) {
            if (text)
                typeInto(edit, *text);
            else
                static_cast<FormField*>(edit->parentWidget())->setError(text.error().message);
        });
    };
    QObject::connect(button, &QPushButton::clicked, edit,
                     [edit, read] { choosePath(edit, Tr::tr("Choose the key file"), PathKind::File, {}, read); });
    return button;
}

QWidget* sshHostButton(QLineEdit* edit, ServerSession& server)
{
    QPushButton* button = makeButton(Tr::tr("From ssh config"));
    auto* menu = new QMenu(button);
    QAction* none = menu->addAction(Tr::tr("~/.ssh/config names no host"));
    none->setEnabled(false);
    attachMenu(button, menu);
    server.api().sshHosts().then(menu, [=](const Result<Page<QString>>& hosts) {
        for (const QString& host : hosts ? hosts->items : QStringList()) {
            none->setVisible(false);
            menu->addAction(host, edit, [edit, host] { typeInto(edit, host); });
        }
    });
    return button;
}

/// A context brings its namespace along.
QWidget* kubeContextButton(QLineEdit* edit, ServerSession& server)
{
    QPushButton* button = makeButton(Tr::tr("From kubeconfig"));
    auto* menu = new QMenu(button);
    attachMenu(button, menu);
    QObject::connect(menu, &QMenu::aboutToShow, menu, [=, &server] {
        auto* fields = qobject_cast<FieldSet*>(edit->parentWidget()->parentWidget());
        menu->clear();
        menu->addAction(Tr::tr("Reading…"))->setEnabled(false);
        server.api()
            .kubeContexts(fields->values().value("kubeconfig").text)
            .then(menu, [=](const Result<Page<KubeContext>>& contexts) {
                menu->clear();
                if (!contexts || contexts->items.isEmpty())
                    menu->addAction(contexts ? Tr::tr("The kubeconfig has no context")
                                             : contexts.error().message.left(120))
                        ->setEnabled(false);
                for (const KubeContext& context : contexts ? contexts->items : QList<KubeContext>()) {
                    menu->addAction(QString(context.name).replace('&', "&&"), edit, [=] {
                        fields->enter("context", context.name);
                        fields->enter("namespace", context.space);
                    });
                }
            });
    });
    return button;
}

EntryEditor linesEditor(const FormEntry& entry, const Edited& edited)
{
    QPlainTextEdit* edit = makeCodeEdit(entry.hint);
    QObject::connect(edit, &QPlainTextEdit::textChanged, edit, edited);
    return {new FormField(entry.label, edit, entry.help), [edit] { return edit->toPlainText(); },
            [edit](const QString& text) {
                const QSignalBlocker quiet(edit);
                edit->setPlainText(text);
            }};
}

EntryEditor lineEditor(const FormEntry& entry, const FormContext& context, const Edited& edited)
{
    using Editor = FormEntry::Editor;
    const bool isSecret = entry.editor == Editor::Secret || entry.editor == Editor::KeyFile;
    QLineEdit* edit = makeLineEdit(entry.hint, entry.editor == Editor::Line || isSecret ? Type::Body : Type::Code);
    edit->setEchoMode(isSecret ? QLineEdit::Password : QLineEdit::Normal);
    const auto disk = [entry, context] {
        return Disk{context.server, entry.key != "code", context.cluster ? context.cluster() : entry.cluster};
    };
    QWidget* beside = nullptr;
    if (entry.editor == Editor::Host)
        beside = sshHostButton(edit, *context.server);
    else if (entry.editor == Editor::Context)
        beside = kubeContextButton(edit, *context.server);
    else if (entry.editor == Editor::Folder)
        beside = browseButton(edit, disk, PathKind::Folder, Tr::tr("Choose a folder"));
    else if (entry.editor == Editor::FolderOrFile)
        beside = browseButton(edit, disk, PathKind::FolderOrFile, Tr::tr("Choose a folder or a file"));
    else if (entry.editor == Editor::KeyFile)
        beside = keyFileButton(edit);
    QObject::connect(edit, &QLineEdit::textEdited, edit, edited);
    return {new FormField(entry.label, edit, entry.help, beside), [edit] { return edit->text(); },
            [edit, isSecret](const QString& text) {
                edit->setText(isSecret && text == secretMask ? QString() : text);
                edit->setCursorPosition(0);
            }};
}

EntryEditor switchEditor(const FormEntry& entry, const Edited& edited)
{
    QCheckBox* box = makeCheckBox(entry.label);
    const bool isOn = !entry.options.isEmpty();
    QObject::connect(box, &QCheckBox::clicked, box, edited);
    return {new FormField({}, box, entry.help),
            [box, isOn] { return box->isChecked() == isOn ? QString() : DocumentNode::boolean(!isOn).text; },
            [box, isOn](const QString& text) { box->setChecked(text.isEmpty() ? isOn : text == "true"); }};
}

EntryEditor choiceEditor(const FormEntry& entry, const Edited& edited)
{
    auto* box = new ComboBox(entry.label);
    for (const FormEntry::Option& option : entry.options)
        box->addItem(option.label, option.value);
    QObject::connect(box, &QComboBox::activated, box, edited);
    return {new FormField(entry.label, box, entry.help), [box] { return box->currentData().toString(); },
            [box](const QString& text) { box->setCurrentIndex(std::max(0, box->findData(text))); }};
}

EntryEditor itemEditor(const FormEntry& entry, const FormContext& context, const Edited& edited)
{
    auto* picker = new ItemPicker(entry, context);
    QObject::connect(picker, &ItemPicker::picked, picker, edited);
    return {new FormField(entry.label, picker, entry.help), [picker] { return picker->name(); },
            [picker](const QString& text) { picker->setName(text); }};
}

} // namespace

EntryEditor EntryEditor::make(const FormEntry& entry, const FormContext& context, const Edited& edited)
{
    switch (entry.editor) {
    case FormEntry::Editor::Switch:
        return switchEditor(entry, edited);
    case FormEntry::Editor::Choice:
        return choiceEditor(entry, edited);
    case FormEntry::Editor::Lines:
        return linesEditor(entry, edited);
    case FormEntry::Editor::Item:
        return itemEditor(entry, context, edited);
    default:
        return lineEditor(entry, context, edited);
    }
}

} // namespace ty::ui
