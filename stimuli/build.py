"""Build the example files beside this script: python stimuli/build.py"""

import csv
from pathlib import Path

from openpyxl import Workbook
from openpyxl.styles import Font

# A constraining context, a neutral one, the sentence, the expected word and an unexpected one.
CHINESE_ITEMS = """
外面下起了大雨。|已经到了中午。|妹妹出门时带了一把【】就走了。|雨伞|椅子
爷爷很关心每天的新闻。|爷爷每天都起得很早。|他出门买了一份【】就回家了。|报纸|保险
小林病得很重。|小林今天不用上班。|家人把他送到一家【】就离开了。|医院|银行
姐姐从小就喜欢弹琴。|姐姐上个月搬了新家。|父母送给她一架【】作为礼物。|钢琴|模型
宝宝饿得哭了起来。|孩子从外面回来了。|妈妈给他热了一杯【】放在床边。|牛奶|中药
这个单词我不认识。|这个周末我没有事。|我去图书馆借了一本【】带回家。|词典|教材
他想向女朋友求婚。|他想去看一位老朋友。|他特意买了一枚【】放在口袋里。|戒指|硬币
他被人告上了法庭。|他上个月回到了老家。|家里人为他请了一位【】来帮忙。|律师|专家
今天是妹妹的生日。|今天是星期六。|妈妈给她做了一个【】放在桌上。|蛋糕|玩具
我们在城里迷了路。|我们在城里住了两天。|朋友给了我一张【】让我收好。|地图|名单
外面的天气非常冷。|外面有人在敲门。|他穿上一件【】走了出去。|外套|背心
猫一直守在墙角的洞口。|我一直站在院子的门口。|不久跑出来一只【】，很快又不见了。|老鼠|猴子
爸爸下班后常去酒吧。|爸爸下班后回到家里。|他喜欢喝一杯【】再去休息。|啤酒|饮料
孩子发烧一直不退。|孩子最近一直在家。|妈妈请来一位【】和他谈谈。|医生|教授
他每个星期天都去做礼拜。|他每个星期天都出门散步。|他家附近有一座【】，非常漂亮。|教堂|别墅
她把信放进信封里。|她把东西放进包里。|她又买了一张【】才离开。|邮票|彩票
新郎和新娘都很高兴。|他们一家人都很高兴。|他们在海边举行了一场【】招待朋友。|婚礼|聚会
她的头发又长又乱。|她的房间又小又乱。|她找出一把【】放在桌上。|梳子|铲子
孩子们睡觉前不肯关灯。|孩子们都坐在院子里。|奶奶给他们讲了一个【】就走了。|故事|消息
这位画家非常有名。|这位老人非常热情。|他送给我们一幅【】留作纪念。|油画|书法
夏天的屋里又闷又热。|下午的屋里没有别人。|奶奶手里拿着一把【】坐在门口。|扇子|青菜
孩子们都喜欢踢球。|孩子们都放学回家了。|叔叔送给他们一个【】作为礼物。|足球|电脑
她在花园里采花。|她在院子里散步。|她带回来一朵【】放在窗前。|玫瑰|棉花
她在舞台上唱了很多年歌。|她在这个城市住了很多年。|她现在是一名【】，很受欢迎。|歌手|司机
"""
CHINESE_FILLERS = """
春天到了。|河边的柳树都发芽了。
火车晚点了半个小时。|站台上的旅客越来越多。
这家面馆开了二十年。|老板认识每一位常客。
期末考试结束了。|同学们陆续离开了学校。
邻居养了一只小猫。|它每天都在阳台上晒太阳。
公司搬到了城东。|张经理每天要多坐三站地铁。
昨夜下了一场大雪。|院子里的小路全看不见了。
哥哥最近迷上了做菜。|他做的红烧肉味道很不错。
村里新修了一座桥。|孩子们上学方便多了。
会议原定在上午举行。|后来时间改到了下午三点。
表姐在银行工作。|月底是她最忙的时候。
图书馆今天提前关门。|我只好把书带回宿舍看。
山上的苹果熟了。|果农们一大早就忙了起来。
小区门口正在修路。|进出的车辆都得绕行。
爸爸喜欢早起锻炼。|他每天绕着湖跑两圈。
新来的老师很年轻。|大家很快就和她熟悉了。
海边的风很大。|游客们都回旅馆休息了。
这本小说一共有三卷。|我花了一个月才读完。
市场里的蔬菜很新鲜。|阿姨挑了几根黄瓜。
乐队排练了整个下午。|晚上的演出十分顺利。
叔叔刚从南方回来。|他给每个人都带了礼物。
天还没有亮。|早点铺里已经坐满了人。
妹妹正在学画画。|墙上贴满了她的作品。
比赛因为大风推迟了。|运动员们留在室内训练。
"""
# The subordinate clause, the ambiguous noun phrase, the disambiguating verb, and two more regions.
ENGLISH_ITEMS = """
While the tourists watched|the old lighthouse|vanished|behind a bank|of fog.
After the students left|the lecture hall|filled|with parents|and guests.
As the gardener watered|the tall sunflowers|swayed|in the warm|evening wind.
While the editor read|the long manuscript|slid|off the edge|of her desk.
When the sailors attacked|the small harbor|emptied|within a few|short minutes.
As the child painted|the wooden fence|creaked|under the weight|of the snow.
While the farmer plowed|the lower field|flooded|from the broken|drainage pipe.
After the choir sang|the final hymn|echoed|through the empty|stone church.
When the pilot landed|the cargo plane|skidded|across the icy|northern runway.
While the waiter cleaned|the corner table|wobbled|on its one|short leg.
As the twins ate|the birthday cake|melted|in the hot|summer sun.
After the lawyer called|the key witness|changed|her story|once again.
While the mechanic drove|the rusty truck|rattled|along the narrow|dirt road.
When the crowd cheered|the young runner|sprinted|toward the distant|finish line.
As the baker mixed|the sticky dough|spilled|over the side|of the bowl.
While the author wrote|the last chapter|grew|longer than all|the others.
"""


def entries(block: str) -> list[list[str]]:
    return [line.split("|") for line in block.strip().splitlines()]


def chinese_rows() -> list[list[object]]:
    rows: list[list[object]] = [["item", "type", "constraint", "expectancy", "context", "sentence"]]
    for item, (high, low, frame, *words) in enumerate(entries(CHINESE_ITEMS), 1):
        for constraint, context in (("high", high), ("low", low)):
            for expectancy, word in zip(("expected", "unexpected"), words, strict=True):
                sentence = frame.replace("【】", f"【{word}】")
                rows.append([item, "experimental", constraint, expectancy, context, sentence])
    for item, (context, sentence) in enumerate(entries(CHINESE_FILLERS), 101):
        rows.append([item, "filler", None, None, context, sentence])
    return rows


def english_rows() -> list[list[object]]:
    rows: list[list[object]] = [["item", "condition", "sentence"]]
    for item, (clause, noun, verb, *rest) in enumerate(entries(ENGLISH_ITEMS), 1):
        for condition, comma in (("ambiguous", ""), ("comma", ",")):
            rows.append([item, condition, " / ".join([clause + comma, noun, f"[[{verb}]]", *rest])])
    return rows


def save_workbook(path: Path, rows: list[list[object]], widths: list[int]) -> None:
    workbook = Workbook()
    sheet = workbook.active
    sheet.title = "stimuli"
    for row in rows:
        sheet.append(row)
    for cell, width in zip(sheet[1], widths, strict=True):
        cell.font = Font(name="Calibri", size=11, bold=True)
        sheet.column_dimensions[cell.column_letter].width = width
    sheet.freeze_panes = "A2"
    workbook.save(path)


def build(folder: Path) -> None:
    save_workbook(folder / "chinese_2x2.xlsx", chinese_rows(), [7, 14, 12, 13, 32, 44])
    save_workbook(folder / "english_garden_path.xlsx", english_rows(), [7, 12, 90])
    with (folder / "chinese_2x2.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(chinese_rows())


if __name__ == "__main__":
    build(Path(__file__).parent)
