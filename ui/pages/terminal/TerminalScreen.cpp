#include "ui/pages/terminal/TerminalScreen.h"

#include <QKeyEvent>
#include <vterm.h>

#include <cstring>

namespace ty::ui {
namespace {

constexpr size_t scrollbackLines = 5000;

TerminalColor colorOf(const VTermColor& color)
{
    if ((color.type & VTERM_COLOR_DEFAULT_MASK) != 0)
        return {};
    if (VTERM_COLOR_IS_INDEXED(&color))
        return {TerminalColor::Kind::Indexed, color.indexed.idx};
    return {TerminalColor::Kind::Rgb,
            static_cast<quint32>(color.rgb.red << 16 | color.rgb.green << 8 | color.rgb.blue)};
}

TerminalCell cellOf(const VTermScreenCell& cell)
{
    TerminalCell result{.width = cell.width,
                        .style = {colorOf(cell.fg), colorOf(cell.bg), cell.attrs.bold != 0, false,
                                  cell.attrs.italic != 0, cell.attrs.underline != 0, cell.attrs.reverse != 0}};
    if (cell.chars[0] == std::numeric_limits<uint32_t>::max()) {
        result.width = 0;
        return result;
    }
    result.text = QString::fromStdU32String({std::begin(cell.chars), std::ranges::find(cell.chars, 0U)});
    return result;
}

VTermKey specialKey(int key)
{
    static const QHash<int, VTermKey> keys{{Qt::Key_Return, VTERM_KEY_ENTER},
                                           {Qt::Key_Enter, VTERM_KEY_ENTER},
                                           {Qt::Key_Tab, VTERM_KEY_TAB},
                                           {Qt::Key_Backtab, VTERM_KEY_TAB},
                                           {Qt::Key_Backspace, VTERM_KEY_BACKSPACE},
                                           {Qt::Key_Escape, VTERM_KEY_ESCAPE},
                                           {Qt::Key_Up, VTERM_KEY_UP},
                                           {Qt::Key_Down, VTERM_KEY_DOWN},
                                           {Qt::Key_Left, VTERM_KEY_LEFT},
                                           {Qt::Key_Right, VTERM_KEY_RIGHT},
                                           {Qt::Key_Insert, VTERM_KEY_INS},
                                           {Qt::Key_Delete, VTERM_KEY_DEL},
                                           {Qt::Key_Home, VTERM_KEY_HOME},
                                           {Qt::Key_End, VTERM_KEY_END},
                                           {Qt::Key_PageUp, VTERM_KEY_PAGEUP},
                                           {Qt::Key_PageDown, VTERM_KEY_PAGEDOWN}};
    if (key >= Qt::Key_F1 && key <= Qt::Key_F12)
        return static_cast<VTermKey>(VTERM_KEY_FUNCTION(key - Qt::Key_F1 + 1));
    return keys.value(key, VTERM_KEY_NONE);
}

} // namespace

TerminalScreen::TerminalScreen()
    : m_terminal(vterm_new(24, 80), vterm_free), m_screen(vterm_obtain_screen(m_terminal.get()))
{
    static const VTermScreenCallbacks callbacks{
        .settermprop =
            [](VTermProp property, VTermValue* value, void* user) {
                auto* self = static_cast<TerminalScreen*>(user);
                if (property == VTERM_PROP_CURSORVISIBLE)
                    self->m_showsCursor = value->boolean != 0;
                else if (property == VTERM_PROP_ALTSCREEN)
                    self->m_isAlternate = value->boolean != 0;
                else if (property == VTERM_PROP_MOUSE)
                    self->m_wantsMouse = value->number != VTERM_PROP_MOUSE_NONE;
                return 1;
            },
        .sb_pushline =
            [](int columns, const VTermScreenCell* cells, void* user) {
                std::deque<QByteArray>& lines = static_cast<TerminalScreen*>(user)->m_scrollback;
                while (columns > 0 && cells[columns - 1].chars[0] == 0)
                    --columns;
                lines.emplace_back(reinterpret_cast<const char*>(cells),
                                   columns * static_cast<qsizetype>(sizeof *cells));
                if (lines.size() > scrollbackLines)
                    lines.pop_front();
                return 1;
            },
    };
    vterm_set_utf8(m_terminal.get(), 1);
    vterm_output_set_callback(
        m_terminal.get(),
        [](const char* bytes, size_t length, void* user) {
            static_cast<TerminalScreen*>(user)->m_input.append(bytes, static_cast<qsizetype>(length));
        },
        this);
    vterm_screen_set_callbacks(m_screen, &callbacks, this);
    vterm_screen_enable_altscreen(m_screen, 1);
    vterm_screen_reset(m_screen, 1);
}

void TerminalScreen::flushInput()
{
    if (!m_input.isEmpty())
        emit input(std::exchange(m_input, {}));
}

void TerminalScreen::feed(const QByteArray& output)
{
    vterm_input_write(m_terminal.get(), output.constData(), output.size());
    flushInput();
}

void TerminalScreen::resize(QSize cells)
{
    m_size = cells;
    vterm_set_size(m_terminal.get(), cells.height(), cells.width());
}

void TerminalScreen::press(const QKeyEvent& key)
{
    const bool control = key.modifiers().testFlag(Qt::ControlModifier);
    const bool alt = key.modifiers().testFlag(Qt::AltModifier);
    if (const VTermKey special = specialKey(key.key()); special != VTERM_KEY_NONE) {
        // With a modifier, libvterm sends Enter and Backspace in a form that shells print as rubbish.
        const bool isBare = special == VTERM_KEY_ENTER || special == VTERM_KEY_BACKSPACE;
        const int held =
            (key.modifiers().testFlag(Qt::ShiftModifier) ? VTERM_MOD_SHIFT : 0) | (control ? VTERM_MOD_CTRL : 0);
        vterm_keyboard_key(m_terminal.get(), special,
                           static_cast<VTermModifier>((isBare ? 0 : held) | (alt ? VTERM_MOD_ALT : 0)));
    } else if (control
               && (key.key() == Qt::Key_Space || (key.key() >= Qt::Key_At && key.key() <= Qt::Key_Underscore))) {
        m_input.append(alt ? "\x1b" : "").append(static_cast<char>(key.key() & 0x1f));
    } else if (!key.text().isEmpty()) {
        m_input.append(alt ? "\x1b" : "").append(key.text().toUtf8());
    }
    flushInput();
}

void TerminalScreen::type(const QString& text)
{
    m_input += text.toUtf8();
    flushInput();
}

void TerminalScreen::paste(const QString& text)
{
    vterm_keyboard_start_paste(m_terminal.get());
    // An escape could end the paste early, and have the rest run as if typed.
    m_input += text.toUtf8().replace("\r\n", "\r").replace('\n', '\r').replace("\x1b", "");
    vterm_keyboard_end_paste(m_terminal.get());
    flushInput();
}

void TerminalScreen::mouse(QPoint cell, int button, bool pressed)
{
    vterm_mouse_move(m_terminal.get(), cell.y(), cell.x(), VTERM_MOD_NONE);
    if (button != 0)
        vterm_mouse_button(m_terminal.get(), button, pressed, VTERM_MOD_NONE);
    flushInput();
}

QList<TerminalCell> TerminalScreen::line(int number) const
{
    QList<TerminalCell> cells;
    VTermScreenCell cell = {};
    if (number >= 0 && number < scrollback()) {
        const QByteArray& stored = m_scrollback[number];
        for (qsizetype at = 0; at < stored.size(); at += sizeof cell) {
            std::memcpy(&cell, stored.constData() + at, sizeof cell);
            cells << cellOf(cell);
        }
    } else if (const int row = number - scrollback(); row >= 0 && row < m_size.height()) {
        for (int column = 0; column < m_size.width(); ++column) {
            vterm_screen_get_cell(m_screen, {row, column}, &cell);
            cells << cellOf(cell);
        }
    }
    return cells;
}

QString TerminalScreen::text(QPoint from, QPoint to) const
{
    QStringList lines;
    for (int number = from.y(); number <= to.y(); ++number) {
        const QList<TerminalCell> cells = line(number);
        QString& text = lines.emplace_back();
        for (int column = number == from.y() ? from.x() : 0;
             column < cells.size() && (number < to.y() || column < to.x()); ++column)
            text += cells[column].text.isEmpty() && cells[column].width > 0 ? " " : cells[column].text;
        while (text.endsWith(' '))
            text.chop(1);
    }
    return lines.join('\n');
}

std::optional<QPoint> TerminalScreen::cursor() const
{
    VTermPos position = {};
    vterm_state_get_cursorpos(vterm_obtain_state(m_terminal.get()), &position);
    return m_showsCursor ? std::optional(QPoint(position.col, scrollback() + position.row)) : std::nullopt;
}

} // namespace ty::ui
