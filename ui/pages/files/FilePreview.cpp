#include "ui/pages/files/FilePreview.h"

#include "models/core/Background.h"
#include "models/core/Text.h"
#include "models/document/FieldErrors.h"
#include "ui/widgets/Layout.h"

#include <QBuffer>
#include <QFileInfo>
#include <QImageReader>
#include <QPainter>
#include <QScrollArea>
#include <QScrollBar>
#include <QTextStream>

namespace ty::ui {

/// Shrinks to fit. A tiny one, such as a sample of a data set, is enlarged with its pixels kept sharp.
class Picture : public QWidget {
public:
    void setImage(const QImage& image)
    {
        m_image = image;
        update();
    }

protected:
    void paintEvent(QPaintEvent*) override
    {
        const int enlargement = std::max(1, 160 / std::max({m_image.width(), m_image.height(), 1}));
        QRect place({}, m_image.size().scaled((m_image.size() * enlargement).boundedTo(size()), Qt::KeepAspectRatio));
        place.moveCenter(rect().center());
        QPainter painter(this);
        painter.setRenderHint(QPainter::SmoothPixmapTransform, enlargement == 1);
        painter.fillRect(place, Qt::white); // Plots are often black on nothing.
        painter.drawImage(place, m_image);
    }

private:
    QImage m_image;
};

namespace {

constexpr qint64 previewedText = 256 * KiB;
constexpr qint64 previewedImage = 32 * MiB;

bool isImage(const FileEntry& entry)
{
    // Not SVG, which can name other files.
    return QStringList{"png", "jpg", "jpeg", "gif", "bmp", "ppm", "pgm"}.contains(
        QFileInfo(entry.path).suffix().toLower());
}

} // namespace

FilePreview::FilePreview(Api& api) : m_api(api), m_picture(new Picture), m_diagramArea(scrolling(column({m_diagram})))
{
    static_cast<QScrollArea*>(m_diagramArea)->setHorizontalScrollBarPolicy(Qt::ScrollBarAsNeeded);
    m_text->setReadOnly(true);
    m_text->setFont(theme::font(Type::Code));
    m_text->setLineWrapMode(QPlainTextEdit::NoWrap);
    m_text->setAccessibleName(tr("Preview"));
    m_picture->setAccessibleName(tr("Picture"));
    for (QWidget* view : std::initializer_list<QWidget*>{m_placeholder, m_text, m_picture, m_diagramArea})
        m_views->addWidget(view);
    m_placeholder->setAttribute(Qt::WA_StyledBackground);
    m_placeholder->setProperty("look", "well");
    m_note->setMinimumHeight(30);
    setLayout(column({row({{m_note, 1}, m_form}), {m_views, 1}}, space::xs));
    connect(m_form, &ChoiceRow::chosen, this,
            [this](int form) { m_views->setCurrentWidget(form == 0 ? m_diagramArea : m_text); });
    showEntry({}, {});
}

void FilePreview::explain(const QString& title, const QString& detail)
{
    m_form->hide();
    m_placeholder->setMessage({}, title, detail);
    m_views->setCurrentWidget(m_placeholder);
}

void FilePreview::showEntry(const QString& job, const FileEntry& entry)
{
    QObject* owner = m_call.next();
    const bool isSame = std::exchange(m_shownKey, job + entry.path) == job + entry.path;
    if (!isSame)
        m_note->setText(entry.path);
    if (entry.path.isEmpty() || entry.kind == FileKind::Folder) {
        explain({}, tr("Choose a file to see it here."));
    } else if (entry.kind == FileKind::Other) {
        explain(tr("Not shown"), tr("This leads outside the job's folders, or is not a file."));
    } else if (entry.size == 0) {
        explain({}, tr("This file is empty."));
    } else if (isImage(entry) && entry.size > previewedImage) {
        explain(tr("Too large to show"), tr("Download it to look at it."));
    } else {
        if (!isSame)
            explain({}, tr("Loading…"));
        spawn(load(owner, job, entry));
    }
}

Async<> FilePreview::load(Owner owner, QString job, FileEntry entry)
{
    QByteArray bytes;
    const auto collect = [&bytes](const QByteArray& piece) {
        bytes += piece;
        return Result<>();
    };
    const qint64 length = isImage(entry) ? previewedImage : previewedText;
    if (const Result<> sent = co_await m_api.fileBytes(job, entry.path, length, collect).on(owner); !sent) {
        explain(tr("It could not be read"), messagesOrText(sent.error()));
        co_return;
    }
    const Content content = co_await inBackground([entry, bytes] { return interpret(entry, bytes); }).on(owner);
    showContent(entry, content);
}

FilePreview::Content FilePreview::interpret(const FileEntry& entry, const QByteArray& bytes)
{
    constexpr qsizetype longestLine = 2000;
    Content content;
    if (isImage(entry)) {
        QBuffer buffer;
        buffer.setData(bytes);
        if (QImageReader reader(&buffer); !reader.format().startsWith("svg"))
            content.image = reader.read();
        return content;
    }
    const QString text = QTextStream(bytes).readAll();
    if (text.contains(QChar(0)))
        return content;
    QStringList lines = text.split('\n');
    for (QString& line : lines)
        line = line.size() > longestLine ? line.left(longestLine) + "…" : line;
    content.text = lines.join('\n');
    if (entry.path.endsWith(".prototxt", Qt::CaseInsensitive))
        content.net = CaffeNet::read(text);
    return content;
}

void FilePreview::showContent(const FileEntry& entry, const Content& content)
{
    const bool isNet = !content.net.layers.isEmpty();
    m_form->setVisible(isNet);
    if (!content.image.isNull()) {
        m_note->setText(
            tr("%1 · %2 × %3")
                .arg(entry.path, QString::number(content.image.width()), QString::number(content.image.height())));
        m_picture->setImage(content.image);
        m_views->setCurrentWidget(m_picture);
    } else if (content.text) {
        m_note->setText(entry.size > previewedText ? tr("%1 · the first %2").arg(entry.path, formatSize(previewedText))
                                                   : entry.path);
        const int scrolled = m_views->currentWidget() == m_text ? m_text->verticalScrollBar()->value() : 0;
        m_text->setPlainText(*content.text);
        m_text->verticalScrollBar()->setValue(scrolled);
        m_diagram->setNet(content.net);
        m_views->setCurrentWidget(isNet && m_form->current() == 0 ? m_diagramArea : m_text);
    } else {
        explain(tr("No preview"), tr("This is neither text nor a picture. Download it to use it."));
    }
}

} // namespace ty::ui
